/** A little over a second, since requests do not arrive as evenly as they leave. */
const WINDOW_MS = 1100
/** The share that a turn's progress may take, so that cards and answers find room. */
const SOFT_SHARE = 0.7

/** Keeps one channel, over all its places, within so many sends a second. */
export class Budget {
  private readonly sent: number[] = []

  /** Counts a send and returns 0, or returns how long to wait before asking again. */
  take(perSecond: number | undefined, soft: boolean): number {
    if (!perSecond) return 0
    const now = performance.now()
    while (this.sent[0] !== undefined && this.sent[0] <= now - WINDOW_MS) this.sent.shift()
    const allowed = Math.max(Math.floor(perSecond * (soft ? SOFT_SHARE : 1)), 1)
    const blocking = this.sent.at(-allowed)
    // Spread out, or the same rooms would be first each time.
    if (blocking !== undefined) return blocking + WINDOW_MS - now + 1 + Math.random() * 50
    this.sent.push(now)
    return 0
  }
}
