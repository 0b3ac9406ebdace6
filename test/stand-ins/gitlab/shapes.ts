import { refuse } from '../forge/server.ts'

export const AT = '/api/v4/projects/:project'
export const time = (at) => new Date(at).toISOString()
export const user = (username) => ({ username })

export function checkWords({ title, description }) {
  if (title === '') refuse(400, { title: ["can't be blank"] })
  if (title?.length > 255) refuse(400, { title: ['is too long (maximum is 255 characters)'] })
  if (description?.length > 1_048_576) refuse(400, { description: ['is too long'] })
}

export function requireWrite({ repo, login }) {
  if (!repo.mayWrite(login)) refuse(403, '403 Forbidden')
}

export function project(server, { id, path, defaultBranch, visibility = 'private' }) {
  return {
    id,
    path_with_namespace: path,
    web_url: `${server.url}/${path}`,
    default_branch: defaultBranch,
    visibility,
  }
}

export function milestone({ id, number, title, state }) {
  return { id, iid: number, title, description: null, state: state === 'open' ? 'active' : state }
}

export function thread({ server, repo }, found) {
  const { id, kind, number, title, text, author, labels, state } = found
  const within = repo.milestones.find((each) => each.id === found.milestone)
  const part = kind === 'pull' ? 'merge_requests' : 'issues'
  return {
    id,
    iid: number,
    title,
    web_url: `${server.url}/${repo.path}/-/${part}/${number}`,
    description: text ?? null,
    state: state === 'open' ? 'opened' : state,
    author: user(author),
    labels,
    milestone: within ? milestone(within) : null,
    created_at: time(found.createdAt),
    updated_at: time(found.updatedAt),
    ...(kind === 'pull'
      ? mergeRequest(repo, found)
      : { confidential: found.confidential ?? false }),
  }
}

function mergeRequest(repo, pull) {
  const isOpen = pull.state === 'open'
  const isTried = pull.tried === trialOf(repo, pull)
  const hasConflicts = isOpen && isTried && !repo.mergedTree(pull)
  const status = !isTried ? 'checking' : hasConflicts ? 'conflict' : 'mergeable'
  return {
    draft: false,
    source_branch: pull.branch,
    target_branch: pull.base,
    source_project_id: repo.id,
    target_project_id: repo.id,
    sha: repo.headOf(pull) ?? null,
    merge_commit_sha: pull.mergeCommit ?? null,
    squash_commit_sha: null,
    has_conflicts: hasConflicts,
    detailed_merge_status: isOpen ? status : 'not_open',
  }
}

export function trialOf(repo, pull) {
  return `${repo.headOf(pull)} ${repo.tip(pull.base)}`
}

export function note({
  id,
  author,
  text,
  createdAt,
  updatedAt = createdAt,
  place,
  system = false,
}) {
  return {
    id,
    body: text,
    author: user(author),
    system,
    created_at: time(createdAt),
    updated_at: time(updatedAt),
    ...(place && { position: { new_path: place.path, new_line: place.line, old_line: null } }),
  }
}
