import type { Comment, Host, Issue, Repo, RepoName, Thread } from '../../gateway/api.ts'
import { settingsOf, type RepoSettings, type Settings } from './settings.ts'
import type { Job, Remark, Store } from './store.ts'

export const NEEDS_HUMAN = 'needs-human'

// Only at the very start, where no quote and no agent's text can be.
const MARKER = /^<!-- postern:([\w:-]+) -->/

export function marked(key: string, text: string): string {
  return `<!-- postern:${key} -->\n${text}`
}

export function markerOf(text: string): string | undefined {
  return MARKER.exec(text)?.[1]
}

export function has({ labels }: { labels: string[] }, label: string): boolean {
  return labels.some((each) => each.toLowerCase() === label.toLowerCase())
}

/** What an issue asks for, by its labels. */
export function asks(job: Pick<Job, 'labels'>): 'question' | 'planning' | 'work' {
  return (['question', 'planning'] as const).find((label) => has(job, label)) ?? 'work'
}

export function threadsOf({ kind, number, pull }: Job): Thread[] {
  const issue: Thread[] = kind === 'issue' ? [{ kind, number }] : []
  return pull ? [...issue, { kind: 'pull', number: pull.number }] : issue
}

/** One repository, with what the operator has decided about it. */
export class Site {
  readonly where: RepoName
  readonly settings: RepoSettings
  readonly authors: string[]
  /** Why it could not be read at the last poll. */
  problem?: string

  constructor(
    readonly name: string,
    readonly host: Host,
    readonly store: Store,
    readonly common: Settings,
  ) {
    const [forge = '', path = ''] = name.split(':')
    this.where = { forge, path }
    this.settings = settingsOf(common, name)
    const everywhere = common.authors.filter((each) => each.startsWith(`${forge}:`))
    this.authors = everywhere.map((each) => each.slice(forge.length + 1))
    this.authors.push(...this.settings.authors)
  }

  repo(): Promise<Repo> {
    return this.host.forges.get(this.where.forge).repo(this.where.path)
  }

  me(): Promise<string> {
    return this.host.forges.get(this.where.forge).account.me()
  }

  allows(login: string): boolean {
    return this.authors.includes(login.toLowerCase())
  }

  /** Why work on an issue would give it away, if it would. */
  async whyExposed({ confidential }: Issue): Promise<string | undefined> {
    if (!confidential || (await (await this.repo()).about()).private) return undefined
    return 'The issue is confidential, and Postern’s work on it would be public.'
  }

  /** Whether an edit by any of these is as good as an allowed person's words. */
  async trusts(editors: string[]): Promise<boolean> {
    const others = editors.filter((login) => !this.allows(login))
    const me = others.length ? await this.me() : undefined
    return others.every((login) => login === me)
  }

  /**
   * The comments that call for something and have not been acted on. The `doubted` ones are by an
   * allowed person, but may now hold another's words.
   */
  async remarks(job: Job): Promise<Record<'remarks' | 'doubted', Remark[]>> {
    const [repo, remarks, doubted] = [await this.repo(), [] as Remark[], [] as Remark[]]
    for (const thread of threadsOf(job)) {
      for (const comment of await repo.comments.list(thread)) {
        const { author, text, place, editors, thumbsUp } = comment
        const id = `${thread.kind}-${thread.number}-${comment.id}`
        if (job.heard.includes(id) || !callsForSomething(comment)) continue
        const where = place && [place.path, place.line].filter(Boolean).join(', line ')
        const remark = { id, author, text, where }
        if (thumbsUp.some((login) => this.allows(login))) remarks.push(remark)
        else if (!this.allows(author)) continue
        else if (await this.trusts(editors)) remarks.push(remark)
        else if (!job.doubted?.includes(id)) doubted.push(remark)
      }
    }
    return { remarks, doubted }
  }
}

/** The token may be an allowed person's own, so a worker's comments are known by their markers. */
function callsForSomething({ text, verdict }: Comment): boolean {
  return !markerOf(text) && text.trim() !== '' && verdict !== 'approved'
}
