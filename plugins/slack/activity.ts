import { setTimeout as sleep } from 'node:timers/promises'
import type { Place } from '../../gateway/api.ts'
import type { Client } from './client.ts'
import { declined, waitOf } from './errors.ts'

const STATUSES = { working: 'processing', waiting: 'suspended', idle: 'active' } as const
/** The end of a stream can take the status away in the middle of a turn. */
const RENEW_MS = 60_000
const RETRY_MS = 5000
const TRIES = 20

type State = keyof typeof STATUSES

interface Thread {
  wanted: State
  shown?: { state: State; at: number }
  busy?: boolean
}

/** Each thread's status, which also offers Slack's stop button. */
export class Activity {
  private readonly threads = new Map<string, Thread>()

  constructor(
    private readonly client: Client,
    private readonly signal: AbortSignal,
  ) {}

  /** Never rejects. Calls for one thread go one at a time, so that the last state stands. */
  async show(to: Place, state: State): Promise<void> {
    const key = `${to.room}:${to.thread}`
    const thread = this.threads.get(key) ?? { wanted: state }
    this.threads.set(key, Object.assign(thread, { wanted: state }))
    if (thread.busy) return
    thread.busy = true
    for (let tries = 0; tries < TRIES && isDue(thread) && !this.signal.aborted; tries++) {
      const { wanted } = thread
      const waitMs = await this.set(to, wanted)
      if (waitMs === undefined) thread.shown = { state: wanted, at: Date.now() }
      // The gateway says again that it is working, but only once that it has stopped.
      else if (thread.wanted === 'working') break
      else if (wanted !== 'working') await sleep(waitMs, undefined, { ref: false })
    }
    thread.busy = false
    if (thread.wanted !== 'working') this.threads.delete(key)
  }

  /** How long to wait, if another try could help. */
  private async set({ room, thread }: Place, state: State): Promise<number | undefined> {
    const args = { channel_id: room, thread_ts: thread, status: STATUSES[state] }
    try {
      await this.client.call('agents.sessions.setStatus', args)
      return undefined
    } catch (error) {
      return declined(error) ? undefined : (waitOf(error) ?? RETRY_MS)
    }
  }
}

function isDue({ wanted, shown }: Thread): boolean {
  return shown?.state !== wanted || shown.at < Date.now() - RENEW_MS
}
