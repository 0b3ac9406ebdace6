/** Later than this, a person may no longer want what they typed to run. */
const FRESH_MS = 10_000
/** A long paste goes in parts, since the gateway limits a frame. */
const PART = /[^]{1,16384}/gu

/**
 * What is typed, on its way to a terminal. Keys wait for the connection, which is made anew at each
 * return to the page, and then go or are dropped together: half a command is another command.
 */
export class Keys {
  /** Whether some were dropped, and none has been typed since. */
  dropped = $state(false)
  private waiting: string[] = []
  private waitingSince = 0

  /** `send` returns false while the connection is down. */
  constructor(private readonly send: (text: string) => boolean) {}

  type(text: string): void {
    this.dropped = false
    if (!this.waiting.length) this.waitingSince = Date.now()
    for (const [part] of text.matchAll(PART)) if (!this.send(part)) this.waiting.push(part)
  }

  resume(): void {
    const waiting = this.waiting.splice(0)
    if (Date.now() - this.waitingSince <= FRESH_MS) waiting.forEach((part) => this.send(part))
    else if (waiting.length) this.dropped = true
  }
}
