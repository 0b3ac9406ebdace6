import { messageOf } from './request.ts'

/** The state of something that a person asked for: it runs once at a time, and can fail visibly. */
export class Action {
  busy = $state(false)
  error = $state('')
  private last = Promise.resolve()
  private unfinished = 0

  /** Does nothing while it is busy, so that a second press is not a second request. */
  async run(work: () => Promise<unknown>): Promise<void> {
    if (!this.busy) await this.queue(work)
  }

  /** For controls that share it and stay in use: each takes its turn, and a failure stays shown. */
  queue(work: () => Promise<unknown>): Promise<void> {
    const waits = this.unfinished++ > 0
    this.busy = true
    if (!waits) this.error = ''
    this.last = waits ? this.last.then(() => this.attempt(work)) : this.attempt(work)
    return this.last
  }

  private async attempt(work: () => Promise<unknown>): Promise<void> {
    try {
      await work()
    } catch (error) {
      this.error = messageOf(error)
    }
    this.busy = --this.unfinished > 0
  }
}
