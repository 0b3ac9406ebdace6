import type { JournalEvent } from './events.ts'

/** One reader's place in a journal. While it keeps up, it is handed each event and reads nothing. */
export class Follower {
  private isBehind = true
  private isEnded = false
  private handed: JournalEvent[] = []
  private wake?: () => void

  constructor(
    private after: number,
    private readonly pageAfter: (seq: number) => JournalEvent[],
  ) {}

  /** The journal has grown, by at least these events. A slow reader's are not kept. */
  hear(events: JournalEvent[]): void {
    if (this.wake && events[0]?.seq === this.after + 1) this.handed = events
    else this.isBehind = true
    this.stopWaiting()
  }

  end(): void {
    this.isEnded = true
    this.stopWaiting()
  }

  /** Waits if need be. Nothing once it has been ended. */
  async next(): Promise<JournalEvent[] | undefined> {
    while (!this.isEnded) {
      const page = this.isBehind ? this.pageAfter(this.after) : this.handed
      this.isBehind &&= page.length > 0
      this.handed = []
      this.after += page.length
      if (page.length) return page
      await new Promise<void>((resolve) => (this.wake = resolve))
    }
    return undefined
  }

  private stopWaiting(): void {
    this.wake?.()
    this.wake = undefined
  }
}
