// Which labelled issues become jobs.
import type { Issue, Labelling, Repo } from '../../gateway/api.ts'
import { ELSEWHERE, isClaimedElsewhere } from './claim.ts'
import { unless } from './run.ts'
import { asks, markerOf, type Site } from './site.ts'
import { taskOf, type Job, type NewJob } from './store.ts'

/** A label can be listed a few polls before its event is. */
const MOST_MISSES = 3

export class Intake {
  /** Each issue's time when its labelling was last read. */
  private readonly seen = new Map<number, string>()
  /** How often in a row each has had no labelling. */
  private readonly misses = new Map<number, number>()

  constructor(
    private readonly site: Site,
    /** Ends the work under way for a job that is being replaced. */
    private readonly halt: (job: Job) => void,
  ) {}

  async look(repo: Repo, listed: Issue): Promise<void> {
    const { site, seen } = this
    const stamp = JSON.stringify([listed.updatedAt, listed.labels, listed.milestone])
    if (seen.get(listed.number) === stamp) return
    const { number } = listed
    const labelling = await repo.issues.labelling(number, site.settings.label).catch(unless('gone'))
    const job = site.store.find(site.name, `issue-${number}`)
    if (!labelling) {
      const misses = (this.misses.get(number) ?? 0) + 1
      this.misses.set(number, misses)
      if (misses < MOST_MISSES) return
      if (!job) this.holdUnattributed(listed)
    }
    // The list of authors may have grown since it was refused.
    else if (!job || job.labelled?.at !== labelling.at || job.state === 'refused')
      await this.admit(labelling, job)
    else if (!job.begun && job.task && job.state === 'open') {
      Object.assign(job, this.sortOf(labelling.issue))
      if (job.task.kind !== 'pause') site.store.assign(job, { kind: asks(job) })
    }
    seen.set(number, stamp)
    this.misses.delete(number)
  }

  /** As after an import from another forge, which brings labels but not their history. */
  private holdUnattributed({ number, title, url }: Issue): void {
    const { site } = this
    const subject = { repo: site.name, name: `issue-${number}`, kind: 'issue' } as const
    const held = this.held('The forge does not tell who labelled this issue')
    site.store.add({ ...subject, number, title, url, ...held })
  }

  private held(cause: string): Pick<Job, 'state' | 'task'> {
    const cure = `If it is right as it stands, remove the label \`${this.site.settings.label}\` and add it again.`
    return refusal('held', `${cause}, so Postern has not taken it. ${cure}`)
  }

  /** Each labelling or reopening begins anew, from the words that the issue has at that moment. */
  private async admit(labelling: Labelling, before: Job | undefined): Promise<void> {
    const { site } = this
    const { by, at, issue } = labelling
    const { number, title, text, url, author, createdAt } = issue
    const job: NewJob & Pick<Job, 'labels' | 'number'> = {
      repo: site.name,
      name: `issue-${number}`,
      kind: 'issue',
      state: 'open',
      number,
      title,
      text,
      url,
      author,
      createdAt,
      labelled: { by, at },
      usage: before?.usage ?? [],
      heard: before?.heard ?? [],
      doubted: before?.doubted,
      ...this.sortOf(issue),
    }
    const verdict = await this.verdictOn(labelling, job)
    if (before?.state === 'refused' && verdict.state === 'refused' && before.labelled?.at === at)
      return
    site.host.signal.throwIfAborted()
    if (before) this.halt(before)
    site.store.add({ ...job, ...verdict })
  }

  private async verdictOn(
    labelling: Labelling,
    job: NewJob & Pick<Job, 'labels' | 'number'>,
  ): Promise<Partial<Job>> {
    const { site } = this
    const { by, reopenedBy = by, editors, lastDeed, issue } = labelling
    // A stranger gets no answer.
    if (!site.allows(by))
      return { state: 'refused', note: `${by} labelled it, and is not an allowed person.` }
    if (!site.allows(reopenedBy))
      return { state: 'refused', note: `${reopenedBy} reopened it, and is not an allowed person.` }
    const isOurs = markerOf(issue.text)?.startsWith('filed:') && issue.author === (await site.me())
    if (!site.allows(issue.author) && !isOurs)
      return refusal('refused', 'Postern takes only issues that an allowed person has written.')
    const exposed = await site.whyExposed(issue)
    if (exposed) return refusal('refused', exposed)
    // Who comments on the words as they stand vouches for them no less than who labels them.
    const isVouched = lastDeed && site.allows(lastDeed.by) && !markerOf(lastDeed.text)
    if (isVouched || (await site.trusts(editors))) return { task: taskOf({ kind: asks(job) }) }
    if (await isClaimedElsewhere(site, job)) return { state: 'elsewhere', note: ELSEWHERE }
    return this.held('Someone who is not allowed may have edited this issue since it was labelled')
  }

  private sortOf({ labels, milestone }: Issue): Pick<Job, 'labels' | 'milestone'> {
    return { labels, milestone: this.site.settings.milestones ? milestone : undefined }
  }
}

function refusal(state: Job['state'], reason: string): Pick<Job, 'state' | 'task'> {
  return { state, task: taskOf({ kind: 'refuse', reason }) }
}
