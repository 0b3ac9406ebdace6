// The API under `/repos/`, as far as the forges that have it agree.
import { ForgeError } from './contract.ts'
import type { Comment, Issue, Milestone, Permission, Pull, Repo } from './contract.ts'
import type { Repository, Words } from './contract.ts'
import type { RawComment, RawIssue, RawMilestone, RawPull, RawReaction } from './repos-shapes.ts'
import type { RawRepository, RawReview, RawUser } from './repos-shapes.ts'
import type { Rest } from './rest.ts'
import { byNumber, hands, hasLabel, loginOf, segment, unless, type Edit } from './translate.ts'

const PERMISSIONS: Record<string, Permission | undefined> = {
  owner: 'admin',
  admin: 'admin',
  write: 'write',
  read: 'read',
}

export async function readLogin(rest: Rest): Promise<string> {
  return (await rest.get<RawUser>('/user')).login
}

export function repositoryOf(raw: RawRepository): Repository {
  const { full_name: path, html_url: url, default_branch: defaultBranch } = raw
  return { path, url, defaultBranch, private: raw.private }
}

export function milestoneOf({ id, number = id, title, description }: RawMilestone): Milestone {
  return { id: number, title, text: description ?? '' }
}

function topicOf(raw: RawIssue): Omit<Issue, 'kind' | 'state' | 'milestone'> {
  return {
    number: raw.number,
    url: raw.html_url,
    title: raw.title,
    text: raw.body ?? '',
    author: loginOf(raw.user),
    labels: (raw.labels ?? []).map(({ name }) => name),
    createdAt: Date.parse(raw.created_at),
    updatedAt: Date.parse(raw.updated_at),
  }
}

export function issueOf(raw: RawIssue): Issue {
  const milestone = raw.milestone && {
    id: milestoneOf(raw.milestone).id,
    title: raw.milestone.title,
  }
  return { ...topicOf(raw), kind: 'issue', state: raw.state, milestone: milestone ?? undefined }
}

/** The list holds pull requests too, and a filter that names nothing known may be ignored. */
export function issuesIn(all: RawIssue[], filter: { label?: string; milestone?: number }): Issue[] {
  const issues = all.filter((raw) => !raw.pull_request).map(issueOf)
  return byNumber(issues)
    .filter((issue) => hasLabel(issue, filter.label))
    .filter(({ milestone }) => filter.milestone === undefined || milestone?.id === filter.milestone)
}

export function pullOf(raw: RawPull): Pull {
  const { head, base, merged_at: merged } = raw
  return {
    ...topicOf(raw),
    kind: 'pull',
    state: merged ? 'merged' : raw.state,
    draft: Boolean(raw.draft),
    // The label outlasts a deleted branch. It may begin with its owner.
    branch: head.label?.replace(/^.*:/, '') ?? head.ref,
    base: base.ref,
    head: head.sha,
    fromFork: head.repo?.id !== base.repo.id,
    mergeCommit: (merged && raw.merge_commit_sha) || undefined,
  }
}

export function reviewOf(
  raw: RawReview,
  verdicts: Record<string, Comment['verdict']>,
  edit?: Edit,
): Comment[] {
  const verdict = verdicts[raw.state]
  if (!(raw.state in verdicts) || !(verdict || raw.body)) return []
  const said = commentOf({ ...raw, created_at: raw.submitted_at }, 'review')
  return [{ ...said, verdict, ...hands(edit, []) }]
}

function commentOf(raw: Omit<RawComment, 'updated_at'>, kind: Comment['kind']): Comment {
  return {
    id: kind === 'comment' ? String(raw.id) : `${kind}-${raw.id}`,
    kind,
    author: loginOf(raw.user),
    text: raw.body,
    createdAt: Date.parse(raw.created_at),
    editors: [],
    thumbsUp: [],
  }
}

/** The calls on one repository that are the same on each such forge. */
export class ReposApi {
  /** The path that its calls begin with. */
  readonly at: string

  constructor(
    readonly rest: Rest,
    readonly path: string,
  ) {
    this.at = `/repos/${path}`
    if (path.split('/').length > 2)
      throw new ForgeError('gone', `${path} is not an owner and a name, such as acme/site.`)
  }

  readonly about: Repo['about'] = async () => repositoryOf(await this.rest.get(this.at))

  readonly permission: Repo['permission'] = async (login) => {
    const path = `${this.at}/collaborators/${segment(login)}/permission`
    const found = await unless(['gone'], this.rest.get<{ permission: string }>(path))
    return PERMISSIONS[found?.permission ?? ''] ?? 'none'
  }

  readonly issues: Pick<Repo['issues'], 'get' | 'setState'> = {
    get: async (number) => {
      const raw = await this.rest.get<RawIssue>(`${this.at}/issues/${number}`)
      if (raw.pull_request) throw new ForgeError('gone', `#${number} is a pull request, no issue.`)
      // The address of one that was transferred leads to its new repository.
      if (raw.number !== number) throw new ForgeError('gone', `#${number} is now ${raw.html_url}.`)
      return issueOf(raw)
    },
    setState: (number, state) => this.patch(`issues/${number}`, { state }),
  }

  readonly closeMilestone: Repo['milestones']['close'] = (id) =>
    this.patch(`milestones/${id}`, { state: 'closed' })

  readonly comments: Omit<Repo['comments'], 'list'> = {
    add: async ({ number }, text) => {
      const [path, body] = [`${this.at}/issues/${number}/comments`, this.rest.text(text)]
      return commentOf(await this.rest.write('POST', path, { body }), 'comment')
    },
    edit: (_, id, text) =>
      this.patch(`issues/comments/${segment(id)}`, { body: this.rest.text(text) }),
  }

  readonly pulls: Pick<Repo['pulls'], 'list' | 'create' | 'update' | 'close'> = {
    list: async () =>
      byNumber((await this.rest.all<RawPull>(`${this.at}/pulls`, { state: 'open' })).map(pullOf)),
    create: async ({ branch: head, base, ...words }) =>
      pullOf(
        await this.rest.write('POST', `${this.at}/pulls`, { head, base, ...this.fields(words) }),
      ),
    update: (number, words) => this.patch(`pulls/${number}`, this.fields(words)),
    close: (number) => this.patch(`pulls/${number}`, { state: 'closed' }),
  }

  fields({ title, text }: Partial<Words>): { title?: string; body?: string } {
    return { title: title && this.rest.title(title), body: text && this.rest.text(text) }
  }

  /** Asks for the reactions of each comment that may have a thumbs-up. */
  async withThumbs<Raw extends RawComment>(
    comments: Raw[],
    reactions: (id: number) => Promise<RawReaction[] | null>,
    editOf: (raw: Raw) => Edit | undefined | Promise<Edit>,
    placeOf?: (raw: Raw) => Comment['place'],
  ): Promise<Comment[]> {
    const all: Comment[] = []
    for (const raw of comments) {
      const given = raw.reactions?.['+1'] === 0 ? [] : await unless(['gone'], reactions(raw.id))
      const thumbs = (given ?? []).filter(({ content }) => content === '+1')
      const comment = commentOf(raw, placeOf ? 'line' : 'comment')
      all.push({ ...comment, place: placeOf?.(raw), ...hands(await editOf(raw), thumbs) })
    }
    return all
  }

  private async patch(path: string, body: object): Promise<void> {
    await this.rest.write('PATCH', `${this.at}/${path}`, body)
  }
}
