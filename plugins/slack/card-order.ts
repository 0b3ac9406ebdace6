import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises'
import type { Place } from '../../gateway/api.ts'

const PATIENCE_MS = 250

interface Posting {
  /** By this machine's clock. */
  beganAt: number
  /** By Slack's, once it has answered. */
  ts: Promise<number>
}

/**
 * A typed answer counts only for a card that had arrived. The gateway judges that by its own clock,
 * which may differ from Slack's, so Slack's order of a thread's messages is put into those terms.
 */
export class CardOrder {
  private readonly latest = new Map<string, Posting>()

  note({ room, thread }: Place, posted: Promise<{ ts?: string }>): void {
    const ts = posted.then(
      (message) => Number(message.ts),
      () => Infinity,
    )
    this.latest.set(`${room}:${thread}`, { beganAt: Date.now(), ts })
  }

  /** When a message counts as sent. */
  async sentAt({ room, thread }: Place, ts: string): Promise<number> {
    const bySlack = Math.floor(Number(ts) * 1000)
    const card = this.latest.get(`${room}:${thread}`)
    if (!card) {
      // The thread may be under a card that was posted outside any.
      const top = this.latest.get(`${room}:undefined`)
      if (top) await stored(top)
      return bySlack
    }
    const cardTs = await stored(card)
    const follows = Number(ts) > cardTs && card === this.latest.get(`${room}:${thread}`)
    return follows ? Date.now() : Math.min(bySlack, card.beganAt - 1)
  }
}

/** An event can overtake Slack's answer to the post, which the gateway must then store. */
async function stored({ ts }: Posting): Promise<number> {
  const known = await Promise.race([ts, sleep(PATIENCE_MS, Infinity)])
  await nextTick()
  return known
}
