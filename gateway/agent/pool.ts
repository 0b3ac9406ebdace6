import type { Settings } from '../settings/settings.ts'
import type { Session } from './session.ts'

/** Caps how many agent processes are alive, and puts the idle ones to sleep. */
export class Pool {
  private taken = 0
  private readonly sessions = new Set<Session>()
  /** The longest idle first. */
  private readonly idle = new Map<Session, NodeJS.Timeout | undefined>()
  private readonly waiting = new Set<() => void>()

  constructor(private readonly settings: Settings) {
    settings.on('change', () => this.admit())
  }

  get size(): number {
    return this.taken
  }

  /** Whether one more could start and still leave the most recently used chat its process. */
  get hasRoom(): boolean {
    return !this.waiting.size && (this.taken < this.cap || this.idle.size > 1)
  }

  /** Spawns a session when there is a slot for it. `onWait` is called if all are at work. */
  async spawn(
    make: () => Promise<Session>,
    signal: AbortSignal,
    onWait?: () => void,
  ): Promise<Session> {
    await this.takeSlot(signal, onWait)
    try {
      const session = await make()
      this.sessions.add(session)
      void session.closed.then(() => {
        this.use(session)
        this.sessions.delete(session)
        this.freeSlot()
      })
      return session
    } catch (error) {
      this.freeSlot()
      throw error
    }
  }

  use(session: Session): void {
    clearTimeout(this.idle.get(session))
    this.idle.delete(session)
  }

  /** From now on the session may be stopped: when its slot is needed, or else after a while. */
  rest(session: Session, { expires } = { expires: true }): void {
    this.use(session)
    if (!session.alive) return
    const ms = this.settings.core.idleSeconds * 1000
    this.idle.set(session, expires ? setTimeout(() => void this.evict(session), ms) : undefined)
    this.admit()
  }

  async stopIdle(): Promise<void> {
    await Promise.all([...this.idle.keys()].map((session) => this.evict(session)))
  }

  async stop(): Promise<void> {
    await Promise.all([...this.sessions].map((session) => session.stop()))
  }

  private get cap(): number {
    return this.settings.core.maxAgents
  }

  private get leaving(): number {
    return [...this.sessions].filter((session) => !session.alive).length
  }

  private takeSlot(signal: AbortSignal, onWait?: () => void): Promise<void> {
    signal.throwIfAborted()
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        this.waiting.delete(enter)
        reject(signal.reason as Error)
      }
      const enter = (): void => {
        signal.removeEventListener('abort', giveUp)
        resolve()
      }
      signal.addEventListener('abort', giveUp)
      this.waiting.add(enter)
      this.admit()
      if (this.waiting.size > this.leaving) onWait?.()
    })
  }

  private freeSlot(): void {
    this.taken--
    this.admit()
  }

  private admit(): void {
    for (const enter of this.waiting) {
      if (this.taken >= this.cap) break
      this.taken++
      this.waiting.delete(enter)
      enter()
    }
    // A slot is free only once its process has gone, which makes the cap a hard one.
    for (const session of this.idle.keys()) {
      if (this.leaving >= this.waiting.size) break
      void this.evict(session)
    }
  }

  private evict(session: Session): Promise<void> {
    this.use(session)
    return session.stop()
  }
}
