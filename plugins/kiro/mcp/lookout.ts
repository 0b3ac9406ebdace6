import { messageOf, Refusal, type Peer } from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'

const IDLE_MS = 60_000
const RETRY_MS = 5000

interface Running {
  peer: Peer
  stop: () => Promise<void>
}

/**
 * A Kiro of no chat, which tries the servers and takes their sign-ins, so that no chat has to wait
 * for either. It runs only while someone looks.
 */
export class Lookout {
  peer?: Peer
  /** Why it last failed to start. */
  failure?: { text: string; at: number }
  private running?: Promise<Running>
  private timer?: NodeJS.Timeout
  private users = 0

  constructor(private readonly kiro: Kiro) {}

  /** Starts it if need be, and does not wait for that. */
  wake(): void {
    if (this.failure && Date.now() - this.failure.at < RETRY_MS) return
    this.use(() => undefined).catch(() => undefined)
  }

  async use<Result>(work: (peer: Peer) => Result | Promise<Result>): Promise<Result> {
    clearTimeout(this.timer)
    this.users++
    try {
      return await work((await (this.running ??= this.start())).peer)
    } finally {
      if (!--this.users) this.timer = setTimeout(() => void this.stop(), IDLE_MS).unref()
    }
  }

  async stop(): Promise<void> {
    const running = await this.running?.catch(() => undefined)
    await running?.stop()
  }

  private async start(): Promise<Running> {
    const { host, processes, settings } = this.kiro
    try {
      const session = await host.agents.startIdle('kiro')
      const peer = processes.all().find((each) => each.sessionId() === session.id)
      if (!peer) {
        await session.stop()
        throw new Error(settings.engine === 'v3' ? 'It has ended.' : 'That needs its v3 engine.')
      }
      this.failure = undefined
      this.peer = peer
      void peer.closed.then(() => (this.running = this.peer = undefined))
      return { peer, stop: () => session.stop() }
    } catch (error) {
      this.running = undefined
      this.failure = { text: `Kiro cannot try the servers. ${messageOf(error)}`, at: Date.now() }
      throw new Refusal('unavailable', this.failure.text)
    }
  }
}
