import { settlesWithin, type Params, type Peer } from '../../../gateway/api.ts'

const HOLD_CANCEL_MS = 2000

/** One turn of the engine, as far as it has got. */
class Run {
  state: 'waiting' | 'sent' | 'started' | 'ended' = 'waiting'
  readonly started = Promise.withResolvers<void>()
  readonly ended = Promise.withResolvers<void>()
  cancelling?: Promise<void>

  start(): void {
    if (this.state !== 'ended') this.state = 'started'
    this.started.resolve()
  }

  end(): void {
    this.state = 'ended'
    this.started.resolve()
    this.ended.resolve()
  }
}

/** Times prompts and cancels: a prompt aborts a running turn, and an early cancel is lost. */
export class Turns {
  private prompted?: Run
  /** A turn that the engine began by itself, such as to report a workflow's result. */
  private own?: Run
  private onOwn?: () => void

  constructor(private readonly peer: Peer) {
    void peer.closed.then(() => this.noteIdle())
  }

  /** Whether the engine is working on a prompt of ours. */
  get isPrompted(): boolean {
    return this.prompted !== undefined && this.prompted.state !== 'waiting'
  }

  async prompt(send: () => Promise<Params>): Promise<Params> {
    const run = (this.prompted = new Run())
    try {
      while (this.own && run.state === 'waiting') {
        await Promise.race([this.own.ended.promise, run.ended.promise])
      }
      if (run.state === 'ended') return { stopReason: 'cancelled' }
      run.state = 'sent'
      return await send()
    } finally {
      run.end()
      this.prompted = undefined
    }
  }

  /** If the engine began this turn by itself, returns its end. */
  noteStart(): Promise<void> | undefined {
    if (this.prompted?.state === 'sent' || this.prompted?.state === 'started') {
      this.prompted.start()
      return undefined
    }
    this.own ??= new Run()
    this.own.start()
    this.onOwn?.()
    return this.own.ended.promise
  }

  /** Resolves once the engine is in a turn of its own, or after `ms`. */
  async awaitOwn(ms: number): Promise<void> {
    if (!this.own) await settlesWithin(new Promise<void>((resolve) => (this.onOwn = resolve)), ms)
  }

  async ownEnded(): Promise<void> {
    await this.own?.ended.promise
  }

  /** A turn that asks something is under way, whether or not it has said so. */
  noteRequest(): void {
    if (this.prompted?.state === 'sent') this.prompted.start()
  }

  noteEnd(): void {
    if (this.own) this.noteIdle()
    else if (this.prompted?.state === 'started') this.prompted.end()
  }

  noteIdle(): void {
    this.own?.end()
    this.own = undefined
  }

  /** Resolves once our prompt's turn is under way, or with false if it is too late to join. */
  async joinable(): Promise<boolean> {
    const run = this.prompted
    await run?.started.promise
    return run?.state === 'started' && !run.cancelling
  }

  async cancel(): Promise<void> {
    if (this.prompted?.state === 'waiting') this.prompted.end()
    await this.canceller()()
  }

  /** Cancels the turn that is running now, and does nothing once a later one is. */
  canceller(): () => Promise<void> {
    const run = this.own ?? this.prompted
    return async () => run && (run.cancelling ??= this.sendCancel(run))
  }

  private async sendCancel(run: Run): Promise<void> {
    const send = async (): Promise<void> => {
      if (run.state === 'ended') return
      await this.peer.request('session/cancel', { sessionId: this.peer.sessionId() })
    }
    if (run.state === 'sent') {
      // If the turn starts even later, this one may have been lost, and is sent again.
      const timer = setTimeout(() => void send().catch(() => undefined), HOLD_CANCEL_MS)
      await run.started.promise
      clearTimeout(timer)
    }
    await send()
  }
}
