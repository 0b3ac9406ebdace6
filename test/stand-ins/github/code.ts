// Repositories, with their branches, pull requests and checks.
import { Answer, refuse } from '../forge/server.ts'
import { change, commentsOf, inState, reactionsOn, threadOf } from './issues.ts'
import * as shape from './shapes.ts'

const AT = '/repos/:owner/:name'
const REVIEWS = { approved: 'APPROVED', changes: 'CHANGES_REQUESTED' }
const OUTCOMES = { passed: 'success', failed: 'failure' }

/** A check that has a log is an Actions job, and any other a commit status. */
function checksOn({ repo, commit }, areJobs) {
  if (!repo.hasCommit(commit)) refuse(422, `No commit found for SHA: ${commit}`)
  const all = repo.checks.filter((check) => check.commit === commit)
  // Each job is a run of its own workflow, and so a suite, which a later run does not replace.
  if (areJobs) return all.filter((check) => 'log' in check)
  const statuses = all.filter((check) => !('log' in check))
  return [...new Map(statuses.map((check) => [check.name, check])).values()]
}

function run({ id, name, state, summary = null }) {
  return {
    id,
    name,
    status: state === 'pending' ? 'in_progress' : 'completed',
    conclusion: OUTCOMES[state] ?? null,
    html_url: null,
    check_suite: { id: id + 1e6 },
    app: { slug: 'github-actions' },
    output: { title: summary, summary: null, text: null },
  }
}

const job = (check) => ({
  ...run(check),
  app: undefined,
  output: undefined,
  check_suite: undefined,
})
const jobOf = ({ repo, id }) =>
  repo.checks.find((check) => check.id === Number(id) && 'log' in check)

export const codeRoutes = {
  'GET /user': ({ login }) => shape.user(login),
  'GET /user/repos': ({ server, login, page }) =>
    page(
      [...server.repositories.values()]
        .filter(({ members }) => members[login])
        .map((repo) => shape.repository(server, repo)),
    ),
  [`GET ${AT}`]: ({ server, repo }) => shape.repository(server, repo),
  [`GET ${AT}/collaborators/:user/permission`]({ server, repo, user }) {
    if (!server.users.has(user)) refuse(404, `${user} is not a user`)
    return { permission: repo.members[user] ?? 'none', user: shape.user(user) }
  },

  [`GET ${AT}/git/ref/heads/*branch`]: ({ repo, branch }) =>
    repo.tip(branch) && { ref: `refs/heads/${branch}`, object: { sha: repo.tip(branch) } },
  [`POST ${AT}/git/refs`](asked) {
    const { ref, sha } = asked.body
    shape.requireWrite(asked)
    if (!asked.repo.hasCommit(sha)) refuse(422, 'Object does not exist')
    if (asked.repo.tryGit('update-ref', ref, sha, '') !== '')
      refuse(422, 'Reference already exists')
    return new Answer(201, { ref, object: { sha } })
  },
  [`DELETE ${AT}/git/refs/heads/*branch`](asked) {
    const { repo, branch } = asked
    shape.requireWrite(asked)
    if (!repo.tip(branch)) refuse(422, 'Reference does not exist')
    if (branch === repo.defaultBranch) refuse(422, 'Cannot delete the default branch')
    repo.deleteBranch(branch)
    return new Answer(204)
  },

  [`GET ${AT}/pulls`](asked) {
    const { repo, query, owner, page } = asked
    // A head without its owner is ignored.
    const isWanted = ({ branch }) =>
      !query.head?.includes(':') || query.head === `${owner}:${branch}`
    const found = repo.all('pull').filter(inState(query)).filter(isWanted)
    return page(found.toReversed().map((pull) => shape.pull(asked, pull)))
  },
  [`POST ${AT}/pulls`](asked) {
    const { repo, login, owner, body } = asked
    const { head: branch, base, title } = body
    const custom = (message) => shape.invalid('PullRequest', { code: 'custom', message })
    shape.checkWords('PullRequest', { title: '', ...body })
    for (const field of ['base', 'head'])
      if (!repo.tip(body[field])) shape.invalid('PullRequest', { code: 'invalid', field })
    const open = repo.all('pull').filter(({ state }) => state === 'open')
    if (open.some((pull) => pull.branch === branch && pull.base === base))
      custom(`A pull request already exists for ${owner}:${branch}.`)
    if (!repo.git('rev-list', `${base}..${branch}`))
      custom(`No commits between ${base} and ${branch}`)
    const made = repo.open('pull', login, { title, text: body.body, branch, base })
    return new Answer(201, shape.pull(asked, made))
  },
  [`GET ${AT}/pulls/:number`](asked) {
    const pull = threadOf(asked, 'pull')
    // The first request after a change only starts the trial merge.
    const trial = `${asked.repo.headOf(pull)} ${asked.repo.tip(pull.base)}`
    const isKnown = pull.tried === trial && pull.state === 'open'
    pull.tried = trial
    const mergeable = isKnown ? Boolean(asked.repo.mergedTree(pull)) : null
    return { ...shape.pull(asked, pull), mergeable }
  },
  [`PATCH ${AT}/pulls/:number`]: (asked) =>
    shape.pull(asked, change(asked, threadOf(asked, 'pull'))),
  [`PUT ${AT}/pulls/:number/merge`](asked) {
    const [pull, { repo, body }] = [threadOf(asked, 'pull'), asked]
    shape.requireWrite(asked)
    if (pull.state !== 'open' || !repo.mergedTree(pull))
      refuse(405, 'Pull Request is not mergeable')
    if (body.sha && body.sha !== repo.headOf(pull))
      refuse(409, 'Head branch was modified. Review and try the merge again.')
    repo.merge(pull, body.merge_method === 'squash')
    return { sha: pull.mergeCommit, merged: true, message: 'Pull Request successfully merged' }
  },
  [`GET ${AT}/pulls/:number/comments`]: (asked) =>
    asked.page(commentsOf(asked, 'line').map(shape.comment)),
  [`GET ${AT}/pulls/comments/:id/reactions`]: reactionsOn('line'),
  [`GET ${AT}/pulls/:number/reviews`]: (asked) =>
    asked.page(
      commentsOf(asked, 'review').map(({ id, author, text, verdict, createdAt }) => ({
        id,
        node_id: `C_${id}`,
        user: shape.user(author),
        body: text,
        state: REVIEWS[verdict] ?? 'COMMENTED',
        submitted_at: shape.time(createdAt),
      })),
    ),

  [`GET ${AT}/commits/:commit/check-runs`]: (asked) =>
    asked.page(checksOn(asked, true).map(run), (found) => ({ check_runs: found })),
  [`GET ${AT}/commits/:commit/status`]: (asked) =>
    asked.page(checksOn(asked, false), (found) => ({
      // Also where there are none.
      state: 'pending',
      statuses: found.map(({ id, name, state, summary = null }) => ({
        id,
        context: name,
        state: OUTCOMES[state] ?? 'pending',
        description: summary,
        target_url: null,
      })),
    })),
  [`GET ${AT}/check-runs/:id`]: (asked) => jobOf(asked) && run(jobOf(asked)),
  [`GET ${AT}/check-runs/:id/annotations`]: (asked) => jobOf(asked) && [],
  [`GET ${AT}/actions/runs`]: ({ repo, query, page }) =>
    page(checksOn({ repo, commit: query.head_sha }, true), (found) => ({
      workflow_runs: found.toReversed().map((check) => ({
        ...job(check),
        id: check.id + 2e6,
        check_suite_id: check.id + 1e6,
        workflow_id: repo.checks.find(({ name }) => name === check.name).id,
        event: check.event ?? 'pull_request',
      })),
    })),
  [`GET ${AT}/actions/runs/:id/jobs`]: ({ repo, id }) => ({
    jobs: [job(jobOf({ repo, id: id - 2e6 }))],
  }),
  [`GET ${AT}/actions/jobs/:id/logs`]: (asked) =>
    jobOf(asked) && new Answer(302, '', { location: asked.server.keepLog(jobOf(asked).log) }),
}
