import { messageOf } from './api.ts'

/** The state of something that a person asked for: it runs once at a time, and can fail visibly. */
export class Action {
  busy = $state(false)
  error = $state('')

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.busy) return
    this.busy = true
    this.error = ''
    try {
      await work()
    } catch (error) {
      this.error = messageOf(error)
    }
    this.busy = false
  }
}
