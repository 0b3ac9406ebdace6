// A milestone's issues land one by one on its branch, and only that branch goes to a person.
import { ForgeError, harmlessOutput } from '../../../gateway/api.ts'
import { Branch, branchFor } from '../branch.ts'
import { archive, openChat, OPERATOR } from '../chats.ts'
import { openPull, requirePassed } from '../pull.ts'
import { NeedsHelp, type Outcome, type Run } from '../run.ts'
import { asks } from '../site.ts'
import { isLive, type Job, type Store } from '../store.ts'
import { failedChecks, resume } from './review.ts'

export function milestoneOf(store: Store, { repo, milestone }: Job): Job | undefined {
  const job = milestone && store.find(repo, `milestone-${milestone.id}`)
  return job && isLive(job) ? job : undefined
}

/** The issues of a milestone that have yet to land. */
export function unlanded(store: Store, repo: string, id: number): Job[] {
  const isDue = (job: Job): boolean => isLive(job) || job.state === 'elsewhere'
  return store
    .all(repo)
    .filter((job) => job.milestone?.id === id && asks(job) === 'work' && isDue(job))
}

/** A milestone belongs to whoever made its branch. */
export function isMilestoneElsewhere(run: Run): Promise<boolean> {
  const { site, repo, job } = run
  return run.step('elsewhere', async () => {
    const name = `milestone-${job.milestone?.id}`
    return !site.store.find(job.repo, name) && Boolean(await repo.branches.head(`postern/${name}`))
  })
}

/** The branch of an issue's milestone, which is begun if need be. */
export function milestoneBranch(run: Run): Promise<string> {
  const { site, repo, job } = run
  const { id = 0, title = '' } = job.milestone ?? {}
  return run.step('base', async () => {
    const { defaultBranch: base } = await repo.about()
    let milestone = milestoneOf(site.store, job)
    if (!milestone) {
      const name = `milestone-${id}`
      const { branch, pull } = await branchFor(repo, name)
      const head = await repo.branches.head(pull ? branch : base)
      const known = { number: id, title, branch, base, pull, head, merged: head, begun: true }
      milestone = site.store.add({
        repo: job.repo,
        name,
        kind: 'milestone',
        state: 'open',
        ...known,
      })
    }
    const { branch = '', head = '' } = milestone
    if (!(await repo.branches.head(branch))) await repo.branches.create(branch, head)
    return branch
  })
}

/** The only merge that the worker makes. */
export async function land(run: Run): Promise<Outcome> {
  const { site, repo, job } = run
  await run.step('merge', async () => {
    const pull = await repo.pulls.get(job.pull?.number ?? 0)
    if (pull.state !== 'open' || pull.head !== job.head) return
    const isOurs = pull.base === milestoneOf(site.store, job)?.branch
    if (!isOurs || pull.base === (await repo.about()).defaultBranch)
      throw new NeedsHelp('Its pull request no longer leads to its milestone’s branch.')
    await repo.pulls.merge(pull.number, pull.head)
  })
  return {}
}

/** Checks the milestone's branch with the change in it, in a fresh workspace. */
export async function verify(run: Run): Promise<Outcome> {
  const { repo, job } = run
  const commit = await run.step('commit', async () => {
    const { mergeCommit } = await repo.pulls.get(job.pull?.number ?? 0)
    if (!mergeCommit) throw new ForgeError('refused', 'The forge does not name the merge’s commit.')
    return mergeCommit
  })
  const checked = await aside(run, (branch) => branch.check('check'))
  const next =
    checked?.state === 'failed' ? ({ kind: 'revert', reason: checked.report } as const) : undefined
  return { state: 'landing', landing: { commit, at: Date.now() }, next }
}

export async function revert(run: Run): Promise<Outcome> {
  const { host, repo, job, task } = run
  const { commit, branch, chat, isSecond } = await run.step('facts', () => ({
    commit: job.landing?.commit ?? '',
    branch: job.branch ?? '',
    chat: job.chat,
    isSecond: job.setback !== undefined,
  }))
  const setback = task.reason ?? (await failedChecks(run, commit)).join('\n\n')
  await aside(run, (base) => base.revert(commit, `Revert the change for #${job.number}`))
  await run.step('clean', () => repo.branches.delete(branch))
  archive(host, chat)
  await run.note('reset', { ...UNBEGUN, setback })
  const what = `Its change broke ${job.base}, and has been reverted`
  const details = harmlessOutput(setback.slice(-3000))
  if (isSecond) throw new NeedsHelp(`${what} for the second time.`, details)
  const issue = { kind: 'issue', number: job.number } as const
  await run.post('reply', issue, `${what}. Postern tries once more.\n\n${details}`)
  await run.tell('told', 'its change broke the milestone’s branch, and has been reverted.')
  return { state: 'open', next: { kind: 'work' }, failed: true }
}

const UNBEGUN: Partial<Job> = Object.fromEntries(
  ['chat', 'branch', 'head', 'pushedAt', 'checked', 'pull', 'landing'].map((key) => [
    key,
    undefined,
  ]),
)

/** Notes that an issue is in its milestone's branch for good, and says how far that has come. */
export async function noteLanded(run: Run): Promise<void> {
  const { site, repo, job } = run
  const { number, title, milestone: { id = 0 } = {} } = job
  const progress = await run.step('landed', () => {
    const milestone = milestoneOf(site.store, job)
    const landed = [
      ...(milestone?.landed ?? []).filter((each) => each.number !== number),
      { number, title },
    ]
    if (milestone) site.store.save(milestone, { landed, tries: { checks: 0, conflicts: 0 } })
    const left = unlanded(site.store, job.repo, id).filter((each) => each !== job)
    return `${landed.length} of ${landed.length + left.length}`
  })
  const issue = { kind: 'issue', number } as const
  await run.post('reply', issue, `It has landed on \`${job.base}\`: ${progress}.`)
  await run.step('close', () => repo.issues.setState(number, 'closed'))
  await run.tell('told', `it has landed in the milestone “${job.milestone?.title}”: ${progress}.`)
}

/** The milestone's own pull request. */
export async function propose(run: Run): Promise<Outcome> {
  const { job } = run
  const { branch } = await resume(run)
  await branch.deliver('Add further changes')
  await openPull(run)
  await run.step(
    'proposed',
    () => job.landed.length,
    (proposed) => ({ proposed }),
  )
  requirePassed(job)
  await run.tell('told', 'its issues have landed, and its pull request is ready.')
  return { state: 'review' }
}

/** Works on the job's base in a chat that has no other use. */
async function aside<Result>(run: Run, work: (base: Branch) => Promise<Result>): Promise<Result> {
  const { host, job } = run
  const chat = await openChat(run, 'landing', job.base ?? '', 'fix')
  const result = await work(new Branch(run, chat, job.base))
  if (host.chats.find(chat)?.unapplied === false) await host.chats.remove(chat, OPERATOR, false)
  else archive(host, chat)
  return result
}
