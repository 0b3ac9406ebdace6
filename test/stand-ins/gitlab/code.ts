// Projects, with their members, branches, merges and jobs.
import { Answer, refuse } from '../forge/server.ts'
import * as shape from './shapes.ts'
import { act, threadOf } from './threads.ts'

const AT = shape.AT
const LEVELS = { read: 20, write: 30, admin: 40 }
const STATUSES = { pending: 'running', passed: 'success', failed: 'failed' }

export const codeRoutes = {
  'GET /api/v4/user': ({ login }) => shape.user(login),
  'GET /api/v4/users': ({ server, query: { username } }) =>
    server.users.has(username) ? [{ id: server.users.get(username), username }] : [],
  'GET /api/v4/projects': ({ server, login, page }) =>
    page(
      [...server.repositories.values()]
        .filter(({ members }) => members[login])
        .map((repo) => shape.project(server, repo)),
    ),
  [`GET ${AT}`]: ({ server, repo }) => shape.project(server, repo),
  [`GET ${AT}/members/all/:id`]({ server, repo, id }) {
    const [username] = [...server.users].find(([, each]) => each === Number(id)) ?? []
    return repo.members[username] && { username, access_level: LEVELS[repo.members[username]] }
  },

  [`GET ${AT}/repository/branches/:branch`]: ({ repo, branch }) =>
    repo.tip(branch) && { name: branch, commit: { id: repo.tip(branch) } },
  [`POST ${AT}/repository/branches`](asked) {
    const { branch, ref } = asked.body
    shape.requireWrite(asked)
    if (asked.repo.tip(branch)) refuse(400, 'Branch already exists')
    if (!asked.repo.hasCommit(ref)) refuse(400, `Invalid reference name: ${ref}`)
    asked.repo.git('branch', branch, ref)
    return new Answer(201, { name: branch, commit: { id: asked.repo.tip(branch) } })
  },
  [`DELETE ${AT}/repository/branches/:branch`](asked) {
    const { repo, branch } = asked
    shape.requireWrite(asked)
    if (!repo.tip(branch)) refuse(404, '404 Branch Not Found')
    if (branch === repo.defaultBranch) refuse(400, 'The default branch cannot be deleted.')
    repo.deleteBranch(branch)
    return new Answer(204)
  },

  [`POST ${AT}/merge_requests`](asked) {
    const { repo, login, body } = asked
    const { source_branch: branch, target_branch: base, title } = body
    shape.requireWrite(asked)
    shape.checkWords({ title: '', ...body })
    for (const field of ['source_branch', 'target_branch'])
      if (!repo.tip(body[field])) refuse(400, { [field]: ['does not exist'] })
    const open = repo
      .all('pull')
      .find((pull) => pull.state === 'open' && pull.branch === branch && pull.base === base)
    if (open)
      refuse(409, [
        `Another open merge request already exists for this source branch: !${open.number}`,
      ])
    const made = repo.open('pull', login, { title, branch, base })
    made.text = act(repo, made, body.description)
    return new Answer(201, shape.thread(asked, made))
  },
  [`PUT ${AT}/merge_requests/:number/merge`](asked) {
    const [pull, { repo, login, body }] = [threadOf({ ...asked, part: 'merge_requests' }), asked]
    if (!repo.mayWrite(login)) refuse(401, '401 Unauthorized')
    pull.tried = shape.trialOf(repo, pull)
    if (pull.state !== 'open' || !repo.mergedTree(pull)) refuse(405, '405 Method Not Allowed')
    if (body.sha && body.sha !== repo.headOf(pull))
      refuse(409, `SHA does not match HEAD of source branch: ${repo.headOf(pull)}`)
    repo.merge(pull, body.squash)
    return shape.thread(asked, pull)
  },

  [`GET ${AT}/repository/commits/:commit`]({ repo, commit }) {
    if (!repo.hasCommit(commit)) refuse(404, '404 Commit Not Found')
    return { id: commit, parent_ids: repo.git('rev-parse', `${commit}^@`).match(/\w+/g) ?? [] }
  },
  [`GET ${AT}/repository/commits/:commit/merge_requests`](asked) {
    const { repo, commit, page } = asked
    if (!repo.hasCommit(commit)) refuse(404, '404 Commit Not Found')
    const holds = (pull) =>
      repo.git('rev-list', `${pull.base}..${repo.headOf(pull)}`).includes(commit)
    return page(
      repo
        .all('pull')
        .filter(holds)
        .map((pull) => shape.thread(asked, pull)),
    )
  },
  [`GET ${AT}/repository/commits/:commit/statuses`]({ repo, commit, page }) {
    if (!repo.hasCommit(commit)) refuse(404, '404 Commit Not Found')
    // As if each run were from a pipeline of its own, so that the earlier ones are listed too.
    const checks = repo.checks.filter((check) => check.commit === commit)
    return page(
      checks.map(({ id, name, state, summary = null }) => ({
        id,
        name,
        status: STATUSES[state],
        allow_failure: false,
        description: summary,
        target_url: null,
      })),
    )
  },
  [`GET ${AT}/jobs/:id/trace`]: ({ repo, id }) =>
    repo.checks.find((check) => check.id === Number(id))?.log,
}
