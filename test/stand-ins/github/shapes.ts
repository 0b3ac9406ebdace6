import { refuse } from '../forge/server.ts'

export const time = (at) => new Date(at).toISOString().replace(/\.\d+/, '')
export const user = (login) => ({ login, type: 'User' })

export function invalid(resource, fault) {
  refuse(422, 'Validation Failed', { errors: [{ resource, ...fault }] })
}

export function checkWords(resource, { title, body }) {
  if (title === '') invalid(resource, { code: 'missing_field', field: 'title' })
  for (const [field, text, most] of [
    ['title', title, 256],
    ['body', body, 65_536],
  ]) {
    const message = `${field} is too long (maximum is ${most} characters)`
    if ([...(text ?? '')].length > most) invalid(resource, { code: 'custom', field, message })
  }
}

export function requireWrite({ repo, login }) {
  if (!repo.mayWrite(login)) refuse(403, 'Resource not accessible by personal access token')
}

export function repository(server, { id, path, defaultBranch }) {
  const url = `${server.url}/${path}`
  return { id, full_name: path, html_url: url, default_branch: defaultBranch, private: true }
}

export function milestone({ id, number, title, state }) {
  return { id, number, title, state, description: null }
}

export function issue({ server, repo }, thread) {
  const { id, kind, number, title, text, author, labels } = thread
  const found = repo.milestones.find((each) => each.number === thread.milestone)
  return {
    id,
    number,
    title,
    html_url: `${server.url}/${repo.path}/${kind === 'pull' ? 'pull' : 'issues'}/${number}`,
    body: text || null,
    state: thread.state === 'open' ? 'open' : 'closed',
    user: user(author),
    labels: labels.map((name) => ({ id: repo.labels.indexOf(name), name })),
    milestone: found ? milestone(found) : null,
    created_at: time(thread.createdAt),
    updated_at: time(thread.updatedAt),
    ...(kind === 'pull' && { pull_request: {} }),
  }
}

export function pull(asked, thread) {
  const { repo } = asked
  const side = (ref, sha) => ({
    label: `${repo.path.split('/')[0]}:${ref}`,
    ref,
    sha,
    repo: { id: repo.id },
  })
  return {
    ...issue(asked, thread),
    pull_request: undefined,
    draft: false,
    merged_at: thread.state === 'merged' ? time(thread.updatedAt) : null,
    // Before a merge, it names a trial commit.
    merge_commit_sha: thread.mergeCommit ?? 'e'.repeat(40),
    head: side(thread.branch, repo.headOf(thread)),
    base: side(thread.base, repo.tip(thread.base)),
  }
}

export function comment({ id, author, text, createdAt, updatedAt, reactions, place }) {
  return {
    id,
    node_id: `C_${id}`,
    body: text,
    user: user(author),
    created_at: time(createdAt),
    updated_at: time(updatedAt),
    reactions: { '+1': reactions.filter(({ name }) => name === '+1').length },
    ...(place && { path: place.path, line: place.line, original_line: place.line }),
  }
}
