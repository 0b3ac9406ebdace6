/** Counts down only while it runs, and rings once. */
export class Clock {
  private timer?: NodeJS.Timeout
  private since = 0

  /** With no time at all, it never rings. */
  constructor(
    private leftMs: number,
    private readonly ring: () => void,
  ) {
    this.leftMs ||= Infinity
  }

  run(): void {
    if (this.timer || this.leftMs === Infinity) return
    this.since = performance.now()
    this.timer = setTimeout(() => {
      this.stop()
      this.ring()
    }, this.leftMs)
  }

  pause(): void {
    if (!this.timer) return
    clearTimeout(this.timer)
    this.timer = undefined
    this.leftMs = Math.max(this.leftMs - (performance.now() - this.since), 0)
  }

  stop(): void {
    this.pause()
    this.leftMs = Infinity
  }
}
