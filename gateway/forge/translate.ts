// Small steps that every driver takes on the way from a forge's words to the contract's.
import { ForgeError, type Comment, type Labelling, type Repo } from './contract.ts'

/** Stands for an account that has been deleted. No login can equal it. */
export const NOBODY = '(deleted)'

export function loginOf(user?: { login?: string; username?: string } | null): string {
  return user?.login ?? user?.username ?? NOBODY
}

export function isSameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase()
}

export function hasLabel({ labels }: { labels: string[] }, label?: string): boolean {
  return label === undefined || labels.some((each) => isSameName(each, label))
}

/** An item that moves from one page to the next while they are read comes twice. */
export function byNumber<Item extends { number: number }>(items: Item[]): Item[] {
  const unique = new Map(items.map((item) => [item.number, item]))
  return [...unique.values()].sort((one, other) => one.number - other.number)
}

export function oldestFirst(...lists: Comment[][]): Comment[] {
  return lists.flat().sort((one, other) => one.createdAt - other.createdAt)
}

/** A comment's last edit. */
export interface Edit {
  at: string
  editors: string[]
}

/** For a comment that changed between two requests. Nobody stands behind the words that were read. */
export const OVERTAKEN: Edit = { at: '9999-01-01', editors: [NOBODY] }

/** Who stands behind a comment's words. A thumbs-up that came before an edit was for others. */
export function hands(
  edit: Edit | undefined,
  thumbs: { created_at: string; user: Parameters<typeof loginOf>[0] }[],
): Pick<Comment, 'editors' | 'thumbsUp'> {
  const since = thumbs.filter(({ created_at: at }) => !edit || Date.parse(at) > Date.parse(edit.at))
  return { editors: edit?.editors ?? [], thumbsUp: since.map(({ user }) => loginOf(user)) }
}

/** An event of an issue, with as much as bears on one label. */
export interface Happening {
  kind?: 'labelled' | 'unlabelled' | 'reopened'
  by: string
  at: number
  formerTitle?: string
}

/** Who handed an issue over, from its events in their order. With its title then, if that has changed. */
export function handover(
  events: Happening[],
): (Pick<Labelling, 'by' | 'reopenedBy' | 'at'> & { title?: string }) | undefined {
  const labelled = events.findLast(({ kind }) => kind === 'labelled' || kind === 'unlabelled')
  if (labelled?.kind !== 'labelled') return undefined
  const since = (event: Happening): Happening[] => events.slice(events.indexOf(event))
  const reopened = since(labelled).findLast(({ kind }) => kind === 'reopened')
  const last = reopened ?? labelled
  const title = since(last).find(({ formerTitle }) => formerTitle)?.formerTitle
  return { by: labelled.by, reopenedBy: reopened?.by, at: last.at, title }
}

/** Nothing, in place of failures of these kinds. */
export async function unless<Result>(
  reasons: ForgeError['reason'][],
  work: Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await work
  } catch (error) {
    if (error instanceof ForgeError && reasons.includes(error.reason)) return undefined
    throw error
  }
}

/** A log is a help, and often kept on a host that a sandbox cannot reach. */
export function ifKept<Result>(log: Promise<Result>): Promise<Result | undefined> {
  return unless(['gone', 'forbidden', 'unreachable'], log)
}

export function paragraphs(...texts: (string | null | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n')
}

/** For a place in an address. A name of dots alone would lead up its path. */
export function segment(name: string): string {
  if (/^\.*$/.test(name)) throw new ForgeError('refused', `“${name}” cannot be a name.`)
  return encodeURIComponent(name)
}

export function segments(branch: string): string {
  return branch.split('/').map(segment).join('/')
}

/** Branches whose calls are the forge's, and whose rules are the contract's. */
export function branchesOf(
  about: Repo['about'],
  calls: {
    head: (branch: string) => Promise<string>
    create: (branch: string, commit: string) => Promise<unknown>
    delete: (branch: string) => Promise<unknown>
  },
): Repo['branches'] {
  async function head(branch: string): Promise<string | undefined> {
    const commit = await unless(['gone'], calls.head(branch))
    // It may be the whole repository that has gone.
    if (!commit) await about()
    return commit
  }
  return {
    head,
    async create(branch, commit) {
      await calls.create(branch, commit)
    },
    async delete(branch) {
      if (branch === (await about()).defaultBranch)
        throw new ForgeError('refused', `${branch} is the default branch, which is never deleted.`)
      if (await head(branch)) await unless(['gone'], calls.delete(branch))
    },
  }
}
