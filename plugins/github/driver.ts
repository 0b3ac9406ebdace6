import type { Comment, Driver, RawComment, RawIssue, RawMilestone } from '../../gateway/api.ts'
import type { RawPull, RawRepository, RawReview, Repo, Thread } from '../../gateway/api.ts'
import { checksOf } from './checks.ts'
import { editsOf, labellingOf, type Node } from './edits.ts'
import { kit, type ReposApi } from './kit.ts'
import { throughOctokit } from './octokit.ts'

const VERDICTS = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes',
  COMMENTED: undefined,
} as const

interface LineComment extends RawComment {
  node_id: string
  path: string
  line: number | null
  original_line: number | null
}

export const driver: Driver = {
  pageSize: { name: 'per_page', items: 100 },
  sendWith: throughOctokit,
  me: kit.readLogin,
  async repositories(rest) {
    const found = await rest.get<RawRepository[]>('/user/repos', { sort: 'pushed', per_page: 100 })
    return found.map(kit.repositoryOf)
  },
  repo(rest, path) {
    const api = new kit.ReposApi(rest, path)
    const { at } = api
    return {
      about: api.about,
      permission: api.permission,
      issues: issuesOf(api),
      labels: {
        async add({ number }, label) {
          await rest.write('POST', `${at}/issues/${number}/labels`, { labels: [label] })
        },
        async remove({ number }, label) {
          const path = `${at}/issues/${number}/labels/${kit.segment(label)}`
          await kit.unless(['gone'], rest.write('DELETE', path))
        },
      },
      milestones: {
        list: async () => (await rest.all<RawMilestone>(`${at}/milestones`)).map(kit.milestoneOf),
        close: api.closeMilestone,
      },
      comments: { ...api.comments, list: (thread) => commentsOn(api, thread) },
      pulls: pullsOf(api),
      checks: checksOf(api),
      branches: kit.branchesOf(api.about, {
        async head(branch) {
          const path = `${at}/git/ref/heads/${kit.segments(branch)}`
          return (await rest.get<{ object: { sha: string } }>(path)).object.sha
        },
        create: (branch, sha) =>
          rest.write('POST', `${at}/git/refs`, { ref: `refs/heads/${branch}`, sha }),
        delete: (branch) => rest.write('DELETE', `${at}/git/refs/heads/${kit.segments(branch)}`),
      }),
    }
  },
}

function issuesOf(api: ReposApi): Repo['issues'] {
  const { rest, at } = api
  return {
    ...api.issues,
    async list({ label, milestone, state = 'open' } = {}) {
      const found = await rest.all<RawIssue>(`${at}/issues`, { labels: label, milestone, state })
      return kit.issuesIn(found, { label, milestone })
    },
    labelling: (number, label) => labellingOf(api, number, label),
    async create({ labels, milestone, ...words }) {
      const fields = { ...api.fields(words), labels, milestone }
      return kit.issueOf(await rest.write('POST', `${at}/issues`, fields))
    },
  }
}

function pullsOf(api: ReposApi): Repo['pulls'] {
  const { rest, at, path } = api
  return {
    ...api.pulls,
    async find(branch) {
      const head = `${path.split('/')[0]}:${branch}`
      const found = await rest.all<RawPull>(`${at}/pulls`, { head, state: 'all' })
      // A filter that names a former owner is ignored.
      return found.map(kit.pullOf).find((pull) => pull.branch === branch && !pull.fromFork)
    },
    async get(number) {
      const raw = await rest.get<RawPull>(`${at}/pulls/${number}`)
      const known = raw.mergeable ? 'clean' : 'conflicts'
      return { ...kit.pullOf(raw), mergeability: raw.mergeable == null ? 'unknown' : known }
    },
    async merge(number, sha, method = 'merge') {
      await rest.write('PUT', `${at}/pulls/${number}/merge`, { sha, merge_method: method })
    },
  }
}

async function commentsOn(api: ReposApi, { kind, number }: Thread): Promise<Comment[]> {
  const { rest, at } = api
  const ofPull = async <Raw>(part: string): Promise<Raw[]> =>
    kind === 'pull' ? rest.all(`${at}/pulls/${number}/${part}`) : []
  const remarks = await rest.all<RawComment & Node>(`${at}/issues/${number}/comments`)
  const lines = await ofPull<LineComment>('comments')
  const reviews = await ofPull<RawReview & Node>('reviews')
  const editOf = await editsOf(api, [...remarks, ...lines, ...reviews])
  return kit.oldestFirst(
    await api.withThumbs(
      remarks,
      (id) => rest.all(`${at}/issues/comments/${id}/reactions`),
      editOf,
    ),
    await api.withThumbs(
      lines,
      (id) => rest.all(`${at}/pulls/comments/${id}/reactions`),
      editOf,
      ({ path, line, original_line: former }) => ({ path, line: line ?? former ?? undefined }),
    ),
    ...reviews.map((raw) => kit.reviewOf(raw, VERDICTS, editOf(raw))),
  )
}
