import { ForgeError, type Host, type Repo, type Thread } from '../../gateway/api.ts'
import { marked, markerOf, type Site } from './site.ts'
import type { Job, Order, Task } from './store.ts'

/** The worker cannot go on without a person. `details` is Markdown that is fit for the forge. */
export class NeedsHelp extends Error {
  constructor(
    message: string,
    readonly details = '',
  ) {
    super(message)
  }
}

/** The task cannot go on now, through no fault of its own. */
export class NotYet extends Error {
  constructor(
    message: string,
    readonly until: number,
  ) {
    super(message)
  }
}

/** How a task came out: what changes about its job, and the task that follows. */
export type Outcome = Partial<Job> & { next?: Order; failed?: boolean }

/**
 * One go at a task. After a crash or a wait, the task's code runs again from its top, and each step
 * that had ended gives its stored result. So all that has an effect belongs in a step, and each
 * step must be safe to repeat. The steps' names are stored, and have to keep their meaning.
 */
export class Run {
  readonly host: Host

  constructor(
    readonly site: Site,
    readonly repo: Repo,
    readonly job: Job,
    readonly task: Task,
    readonly signal: AbortSignal,
  ) {
    this.host = site.host
  }

  /** `changes` to the job are stored in one write with the result. */
  async step<Result>(
    name: string,
    work: () => Result | Promise<Result>,
    changes?: (result: Result) => Partial<Job> | void,
  ): Promise<Result> {
    const { steps } = this.task
    this.signal.throwIfAborted()
    if (steps[name]) return steps[name].result as Result
    const result = await work()
    this.signal.throwIfAborted()
    steps[name] = { result }
    this.task.failures = 0
    this.site.store.save(this.job, { note: undefined, ...changes?.(result) })
    return result
  }

  /** Changes the job once, so that a later go cannot put back what has changed since. */
  async note(name: string, changes: Partial<Job>): Promise<void> {
    await this.step(
      name,
      () => true,
      () => changes,
    )
  }

  /** Uses up one of the job's tries. Returns whether there was one left. */
  async takeTry(name: string, kind: keyof Job['tries']): Promise<boolean> {
    const { job, site } = this
    const count = await this.step(
      name,
      () => job.tries[kind] + 1,
      (taken) => ({ tries: { ...job.tries, [kind]: taken } }),
    )
    return count <= site.settings.tries
  }

  /** Comments once. A marker shows whether an earlier go got that far. */
  post(name: string, thread: Thread, text: string, key = `${this.task.id}:${name}`): Promise<void> {
    return this.step(name, async () => {
      const [me, comments] = [await this.site.me(), await this.repo.comments.list(thread)]
      if (comments.some((each) => each.author === me && markerOf(each.text) === key)) return
      this.signal.throwIfAborted()
      await this.repo.comments.add(thread, marked(key, text))
    })
  }

  /** Tells the owners once. */
  tell(name: string, text: string, url = this.job.pull?.url ?? this.job.url): Promise<void> {
    const words = [`${titleOf(this.job)}: ${text}`, url].filter(Boolean).join('\n')
    return this.step(name, () => this.host.owners.tell(this.host.mask(words)))
  }
}

export function titleOf({ repo, kind, number, title }: Job): string {
  const path = repo.slice(repo.indexOf(':') + 1)
  return kind === 'issue' ? `${path}#${number} “${title}”` : `${path}, ${kind} “${title}”`
}

/** Nothing, in place of a failure for one of these reasons. */
export function unless(...reasons: ForgeError['reason'][]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof ForgeError && reasons.includes(error.reason)) return undefined
    throw error
  }
}
