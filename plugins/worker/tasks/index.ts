import { backoffMs, ForgeError, messageOf, oneLine, Refusal } from '../../../gateway/api.ts'
import { callBack } from '../callbacks.ts'
import { isChore } from '../queue.ts'
import { NeedsHelp, NotYet, Run, titleOf, type Outcome } from '../run.ts'
import type { TaskKind } from '../shapes.ts'
import type { Site } from '../site.ts'
import type { Job, Task } from '../store.ts'
import { doubt, drop, finish, handOver, pause, refuse } from './endings.ts'
import { planning, question, work } from './issue.ts'
import { land, propose, revert, verify } from './milestone.ts'
import { checks, feedback, update } from './review.ts'
import { scan } from './scan.ts'

const MOST_FAILURES = 3
/** The owners are told of a wait that has come this often in a row. */
const TOLD_AFTER = 5

const TASKS: Record<TaskKind, (run: Run) => Promise<Outcome>> = {
  work,
  question,
  planning,
  scan,
  feedback,
  checks,
  update,
  land,
  verify,
  revert,
  propose,
  refuse,
  doubt,
  pause,
  drop,
  finish,
}

/** Takes a task as far as it can go now. It ends, or is left with the time for its next go. */
export async function carryOut(
  site: Site,
  job: Job,
  task: Task,
  signal: AbortSignal,
): Promise<void> {
  const { host, store } = site
  try {
    const run = new Run(site, await site.repo(), job, task, signal)
    const { next, failed, ...changes } = await run.step('outcome', () => outcomeOf(run))
    if (changes.state !== 'elsewhere')
      await callBack(run, failed ? 'failure' : 'success', { ...job, ...changes })
    signal.throwIfAborted()
    store.assign(job, next, changes)
  } catch (error) {
    if (signal.aborted) return
    const note = host.mask(oneLine(messageOf(error), 500))
    const given =
      error instanceof NotYet ? error.until : error instanceof ForgeError && error.retryAt
    const isQuota = error instanceof NotYet && error.until > 0
    if (++task.failures === (isQuota ? 1 : TOLD_AFTER) && !site.problem)
      host.owners.tell(`${titleOf(job)}: it has to wait. ${note}`)
    task.notBefore = given || Date.now() + backoffMs(task.failures)
    host.log.warn({ job: job.id }, `The worker's task has to wait: ${note}`)
    store.save(job, { note })
  }
}

async function outcomeOf(run: Run): Promise<Outcome> {
  const { host, task, signal } = run
  // Stored first, so that a crash during the handing over does not take the work up again.
  const ended = await run.step('ended', async (): Promise<Outcome | { help: [string, string] }> => {
    try {
      return await TASKS[task.kind](run)
    } catch (error) {
      const isFinal =
        error instanceof NeedsHelp || (!isPassing(error) && task.failures + 1 >= MOST_FAILURES)
      if (signal.aborted || !isFinal) throw error
      const details = error instanceof NeedsHelp ? error.details : ''
      return { help: [host.mask(oneLine(messageOf(error), 1000)), details] }
    }
  })
  if (!('help' in ended)) return ended
  // Handed back, it would be taken for work that may go on.
  const state = task.kind === 'finish' ? 'done' : run.job.state
  return isChore(task) ? { state, note: ended.help[0], failed: true } : handOver(run, ...ended.help)
}

/** Whether time, or a new token, will mend it. */
function isPassing(error: unknown): boolean {
  return (
    error instanceof NotYet ||
    (error instanceof Refusal && ['unavailable', 'too_many'].includes(error.code))
  )
}
