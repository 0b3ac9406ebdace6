// What a job calls for, by how things stand on the forge. Nothing here writes.
import { stateOfChecks, type Issue, type Repo } from '../../gateway/api.ts'
import { unless } from './run.ts'
import { asks, has, NEEDS_HUMAN, type Site } from './site.ts'
import type { Job, Order } from './store.ts'
import { unlanded } from './tasks/milestone.ts'

/** A quick check can end before a slow one has been announced. */
const SETTLE_POLLS = 3

type OpenPull = Awaited<ReturnType<Repo['pulls']['get']>>

/** `resume` is for a job that a person has handed back. */
export type Call = Order | 'resume' | undefined

/** `listed` is the job's issue, if it was among those that are open and labelled. */
export async function follow(site: Site, repo: Repo, job: Job, listed?: Issue): Promise<Call> {
  const pull = job.pull && (await repo.pulls.get(job.pull.number).catch(unless('gone')))
  const isMerged = pull?.state === 'merged'
  if (isMerged && !job.milestone) return { kind: 'finish' }
  if (isMerged && job.state !== 'help') return afterLanding(site, repo, job)
  if (job.pull && !isMerged && pull?.state !== 'open') {
    if (!pull) await repo.about()
    return { kind: 'drop', reason: `Its pull request was ${pull ? 'closed' : 'deleted'}.` }
  }

  let isFlagged = pull !== undefined && has(pull, NEEDS_HUMAN)
  if (job.kind === 'issue') {
    // The list may be older than our own last change to the labels.
    const isPlain = listed && !has(listed, NEEDS_HUMAN) && job.state !== 'help'
    const issue = isPlain ? listed : await repo.issues.get(job.number).catch(unless('gone'))
    const reason = await whyWithdrawn(site, job, issue)
    // A merge closes the issue, and may have come since the pull request was read.
    if (reason && pull && !isMerged && (await repo.pulls.get(pull.number)).state === 'merged')
      return undefined
    if (reason) return { kind: 'drop', reason }
    isFlagged ||= issue !== undefined && has(issue, NEEDS_HUMAN)
  }
  if (job.state === 'help') return job.flagged && !isFlagged ? 'resume' : undefined
  if (isFlagged) return { kind: 'pause', reason: `It has the label ${NEEDS_HUMAN}.` }
  if (job.task) return undefined

  const { remarks = [], doubted = [] } =
    job.state === 'asked' || pull ? await site.remarks(job) : {}
  if (doubted.length) return { kind: 'doubt', remarks: doubted }
  if (remarks.length) return pull ? { kind: 'feedback', remarks } : { kind: asks(job) }
  const due = pull && (await forPull(site, repo, job, pull))
  return due ?? (job.kind === 'milestone' ? forMilestone(site, repo, job) : undefined)
}

async function whyWithdrawn(
  site: Site,
  { labelled }: Job,
  issue: Issue | undefined,
): Promise<string | undefined> {
  const { label } = site.settings
  if (!issue) return 'The issue was deleted.'
  if (issue.state === 'closed') return 'The issue was closed.'
  if (!has(issue, label)) return `The label ${label} was removed.`
  if (!site.allows(labelled?.by ?? '')) return `${labelled?.by} is no longer allowed.`
  return site.whyExposed(issue)
}

async function afterLanding(site: Site, repo: Repo, job: Job): Promise<Call> {
  if (!job.landing) return { kind: 'verify' }
  const state = stateOfChecks(await repo.checks.list(job.landing.commit))
  if (state === 'failed') return { kind: 'revert' }
  return state !== 'pending' && hasSettled(site, job.landing.at) ? { kind: 'finish' } : undefined
}

async function forPull(site: Site, repo: Repo, job: Job, pull: OpenPull): Promise<Call> {
  if (pull.head !== job.head) {
    // The pull request may only lag behind our own push.
    const isMoved = (await repo.branches.head(pull.branch)) !== job.head
    return isMoved ? { kind: 'update' } : undefined
  }
  const state = stateOfChecks(await repo.checks.list(pull.head))
  if (state === 'failed') return { kind: 'checks' }
  if (pull.mergeability === 'conflicts' && (await isBehind(repo, job)))
    return { kind: 'update', withBase: true }
  const isGood =
    state !== 'pending' && pull.mergeability === 'clean' && job.checked?.state !== 'failed'
  return job.milestone && isGood && hasSettled(site, job.pushedAt) ? { kind: 'land' } : undefined
}

async function forMilestone({ store }: Site, repo: Repo, job: Job): Promise<Call> {
  const left = unlanded(store, job.repo, job.number)
  const isUnused = !left.length && !job.landed.length
  // A merge on top of a landing would blur which of the two broke the branch.
  if (isUnused || left.some(isLanding)) return undefined
  if (await isBehind(repo, job)) return { kind: 'update', withBase: true }
  return !left.length && job.proposed !== job.landed.length ? { kind: 'propose' } : undefined
}

function isLanding({ landing, task }: Job): boolean {
  return landing !== undefined || task?.kind === 'land' || task?.kind === 'verify'
}

async function isBehind(repo: Repo, { base = '', merged }: Job): Promise<boolean> {
  return (await repo.branches.head(base)) !== merged
}

function hasSettled({ common }: Site, since = 0): boolean {
  return Date.now() - since > SETTLE_POLLS * common.pollSeconds * 1000
}
