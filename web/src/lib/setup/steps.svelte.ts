import { api, messageOf } from '../api.ts'
import type { ShownStep } from '../gateway.ts'

const [BUSY_MS, QUIET_MS] = [1000, 5000]

/** The set-up steps, kept fresh: much of what they wait for happens in another app. */
export class Steps {
  all = $state.raw<ShownStep[]>()
  error = $state('')
  private timer?: ReturnType<typeof setTimeout>
  /** Only the latest request counts, so that a slow look cannot undo an action. */
  private latest = 0
  private stopped = false

  constructor(private readonly onChange: () => void) {}

  /** Returns a function that stops looking. */
  start(): () => void {
    void this.look()
    return () => {
      this.stopped = true
      clearTimeout(this.timer)
    }
  }

  async act(step: string, action: string, values: Record<string, string>): Promise<void> {
    const { steps } = await api.setUp(step, action, values)
    this.latest++
    this.show(steps)
  }

  private async look(): Promise<void> {
    const request = ++this.latest
    if (document.hidden && this.all) return this.lookAgain()
    try {
      const { steps } = await api.steps()
      if (request === this.latest) this.show(steps)
    } catch (error) {
      this.error = messageOf(error)
      this.lookAgain()
    }
  }

  private show(steps: ShownStep[]): void {
    const statesOf = (list: ShownStep[] = []): string => list.map(({ state }) => state).join()
    if (this.all && statesOf(steps) !== statesOf(this.all)) this.onChange()
    this.all = steps
    this.error = ''
    this.lookAgain()
  }

  private lookAgain(): void {
    clearTimeout(this.timer)
    const busy = this.all?.some(({ state }) => state === 'working')
    if (!this.stopped) this.timer = setTimeout(() => void this.look(), busy ? BUSY_MS : QUIET_MS)
  }
}
