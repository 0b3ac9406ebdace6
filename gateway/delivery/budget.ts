const WINDOW_MS = 1000
/** The share that a turn's progress may take, so that cards and answers find room. */
const SOFT_SHARE = 0.7

/**
 * Keeps one channel, over all its places, within so many sends a second. Requests arrive less
 * evenly than they leave, so each counts until a second after it has been answered.
 */
export class Budget {
  private readonly answered: number[] = []
  private underWay = 0

  /** How long to wait before asking again, or 0 if there is room now. */
  waitMs(perSecond: number | undefined, soft: boolean): number {
    const now = performance.now()
    while ((this.answered[0] ?? now) <= now - WINDOW_MS) this.answered.shift()
    if (!perSecond) return 0
    const allowed = Math.max(Math.floor(perSecond * (soft ? SOFT_SHARE : 1)), 1)
    const free = allowed - this.underWay
    const blocking = free > 0 ? this.answered.at(-free) : now
    // Spread out, or the same rooms would be first each time.
    return blocking === undefined ? 0 : blocking + WINDOW_MS - now + 1 + Math.random() * 50
  }

  async spend(send: () => Promise<void>): Promise<void> {
    this.underWay++
    try {
      await send()
    } finally {
      this.underWay--
      this.answered.push(performance.now())
    }
  }
}
