import type { Settings } from '../settings/settings.ts'
import type { Session } from './session.ts'

export interface Wish {
  signal: AbortSignal
  /** Called if all are at work. */
  onWait?: () => void
  /** Whether a turn that waits for a card is parked to make room. */
  urgent?: boolean
  /** Whether it counts as idle from the start, and so is stopped if its slot is needed. */
  givesWay?: boolean
}

/** Caps how many agent processes are alive, and puts the idle ones to sleep. */
export class Pool {
  private taken = 0
  private readonly sessions = new Set<Session>()
  /** The longest idle first. */
  private readonly idle = new Map<Session, NodeJS.Timeout | undefined>()
  /** Those that only wait for a card, the longest first, each with the way to park its turn. */
  private readonly blocked = new Map<Session, () => void>()
  private readonly waiting = new Map<() => void, Wish>()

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

  /** Whether one more could start with no other having to stop. */
  get hasFreeSlot(): boolean {
    return this.taken < this.cap
  }

  /** Spawns a session when there is a slot for it. */
  async spawn(make: () => Promise<Session>, wish: Wish): Promise<Session> {
    await this.takeSlot(wish)
    try {
      const session = await make()
      this.sessions.add(session)
      void session.closed.then(() => {
        this.use(session)
        this.blocked.delete(session)
        this.sessions.delete(session)
        this.freeSlot()
      })
      if (wish.givesWay) this.rest(session, { expires: false })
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

  /** Says that a session does nothing but wait for a card or, with no `park`, that it has gone on. */
  block(session: Session, park?: () => void): void {
    if (!park || !session.alive) return void this.blocked.delete(session)
    this.blocked.set(session, park)
    this.admit()
  }

  async stopIdle(): Promise<void> {
    await Promise.all([...this.idle.keys()].map((session) => this.evict(session)))
  }

  async stop(): Promise<void> {
    await Promise.all([...this.sessions].map((session) => session.stop()))
  }

  get cap(): number {
    return this.settings.core.maxAgents
  }

  private get leaving(): number {
    return [...this.sessions].filter((session) => !session.alive).length
  }

  private takeSlot(wish: Wish): Promise<void> {
    const { signal, onWait } = wish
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
      this.waiting.set(enter, wish)
      this.admit()
      if (this.waiting.size > this.leaving) onWait?.()
    })
  }

  private freeSlot(): void {
    this.taken--
    this.admit()
  }

  private admit(): void {
    for (const enter of this.waiting.keys()) {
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
    const urgent = [...this.waiting.values()].filter((wish) => wish.urgent).length
    for (const [session, park] of this.blocked) {
      if (this.leaving >= urgent) break
      this.blocked.delete(session)
      park()
      void this.evict(session)
    }
  }

  private evict(session: Session): Promise<void> {
    this.use(session)
    return session.stop()
  }
}
