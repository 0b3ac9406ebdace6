/** A chat's shell lines, which may run for long beside its turns. */
export class Asides {
  private readonly running = new Map<Promise<void>, AbortController>()

  constructor(private readonly onEnd: () => void) {}

  get size(): number {
    return this.running.size
  }

  start(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const ending = new AbortController()
    const started = work(ending.signal).finally(() => {
      this.running.delete(started)
      this.onEnd()
    })
    this.running.set(started, ending)
    return started
  }

  abort(): void {
    for (const ending of this.running.values()) ending.abort()
  }

  async ended(): Promise<void> {
    await Promise.allSettled(this.running.keys())
  }
}
