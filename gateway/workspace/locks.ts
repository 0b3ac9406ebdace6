/** Lets one holder at a time have each key, in the order of asking. */
export class Locks {
  private readonly last = new Map<string, Promise<void>>()

  isHeld(key: string): boolean {
    return this.last.has(key)
  }

  /** Returns the function that lets it go. */
  async hold(key: string): Promise<() => void> {
    const earlier = this.last.get(key)
    const { promise, resolve } = Promise.withResolvers<void>()
    this.last.set(key, promise)
    await earlier
    return () => {
      if (this.last.get(key) === promise) this.last.delete(key)
      resolve()
    }
  }

  async run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const release = await this.hold(key)
    try {
      return await work()
    } finally {
      release()
    }
  }
}
