import { ForgeError, type Mergeability, type Pull, type Repo } from '../../gateway/api.ts'
import { kit, topicOf, type Project, type RawTopic } from './project.ts'

const UNDECIDED = ['unchecked', 'checking', 'preparing']

interface MergeRequest extends RawTopic {
  draft: boolean
  source_branch: string
  target_branch: string
  source_project_id: number | null
  target_project_id: number
  sha: string | null
  merge_commit_sha: string | null
  squash_commit_sha: string | null
  has_conflicts: boolean
  detailed_merge_status: string
}

export function pullsOf(project: Project, me: () => Promise<string>): Repo['pulls'] {
  const { rest } = project
  const path = `${project.at}/merge_requests`
  const list = async (query: Record<string, string>): Promise<Pull[]> =>
    kit.byNumber((await rest.all<MergeRequest>(path, query)).map(pullOf))
  const change = (number: number, fields: object): Promise<void> =>
    project.change({ kind: 'pull', number }, fields)

  /** GitLab answers a missing right as it does a bad token, and says little of other refusals. */
  async function explained(error: unknown, number: number): Promise<unknown> {
    if (!(error instanceof ForgeError)) return error
    if (error.reason === 'revoked')
      return new ForgeError(
        'forbidden',
        `GitLab does not let ${await me()} merge into that branch.`,
      )
    if (error.reason !== 'refused') return error
    const status = (await rest.get<MergeRequest>(`${path}/${number}`)).detailed_merge_status
    if (status === 'mergeable') return error
    return new ForgeError('refused', `GitLab cannot merge it: ${status.replaceAll('_', ' ')}.`)
  }

  return {
    list: () => list({ state: 'opened' }),
    find: async (branch) =>
      (await list({ source_branch: branch, state: 'all' })).findLast((pull) => !pull.fromFork),
    async get(number) {
      const raw = await rest.get<MergeRequest>(`${path}/${number}`)
      return { ...pullOf(raw), mergeability: mergeabilityOf(raw) }
    },
    async create({ branch, base, ...words }) {
      const fields = { source_branch: branch, target_branch: base, ...project.fields(words) }
      return pullOf(await rest.write('POST', path, fields))
    },
    update: (number, words) => change(number, project.fields(words)),
    async merge(number, sha, method = 'merge') {
      try {
        await rest.write('PUT', `${path}/${number}/merge`, { sha, squash: method === 'squash' })
      } catch (error) {
        throw await explained(error, number)
      }
    },
    close: (number) => change(number, { state_event: 'close' }),
  }
}

function pullOf(raw: MergeRequest): Pull {
  const state = raw.state === 'merged' || raw.state === 'closed' ? raw.state : 'open'
  // A fast-forward makes no commit of its own.
  const landed = raw.merge_commit_sha ?? raw.squash_commit_sha ?? raw.sha ?? undefined
  return {
    ...topicOf(raw),
    kind: 'pull',
    state,
    draft: raw.draft,
    branch: raw.source_branch,
    base: raw.target_branch,
    head: raw.sha ?? '',
    fromFork: raw.source_project_id !== raw.target_project_id,
    mergeCommit: state === 'merged' ? landed : undefined,
  }
}

function mergeabilityOf(raw: MergeRequest): Mergeability {
  if (UNDECIDED.includes(raw.detailed_merge_status)) return 'unknown'
  return raw.has_conflicts ? 'conflicts' : 'clean'
}
