import type { Agents } from '../agent/agents.ts'
import { AgentError } from '../agent/contract.ts'
import type { Listener } from '../agent/incoming.ts'
import type { Pool } from '../agent/pool.ts'
import type { Session } from '../agent/session.ts'
import type { Spare } from '../agent/spare.ts'
import { messageOf } from '../errors.ts'
import { Unapproved, type AgentConfig } from '../guard/agent-config.ts'
import { setUp, type PermitParts } from '../guard/permit.ts'
import type { Log } from '../log.ts'
import type { Projects } from '../project/projects.ts'
import type { Settings } from '../settings/settings.ts'
import type { Workspace } from '../workspace/contract.ts'
import type { Storage } from '../workspace/storage.ts'
import type { Chats } from './chats.ts'
import { optionKinds, type NoticeLevel } from './events.ts'
import type { Queue } from './queue.ts'
import type { Speaker, Turns } from './turns.ts'

const SLOW_MS = 3000

export interface SeatParts extends PermitParts {
  agents: Agents
  pool: Pool
  spare: Spare
  projects: Projects
  storage: Storage
  agentConfig: AgentConfig
  chats: Chats
  queue: Queue
  turns: Turns
  settings: Settings
  log: Log
}

/** One chat's hold on a workspace and an agent: wakes the agent when needed, and lets it sleep. */
export class Seat {
  /** The making of the workspace, while that is under way. */
  furnishing?: Promise<Workspace>
  private session?: Session
  private waking?: { signal: AbortSignal; done: Promise<Session> }
  private warming?: Promise<void>
  private interrupt = new AbortController()
  private users = 0

  constructor(
    private readonly chat: string,
    private readonly parts: SeatParts,
    private readonly listenTo: (session: Session) => Listener,
    /** Called whenever the seat may have become vacant. */
    private readonly onChange: () => void,
  ) {}

  get awake(): boolean {
    return this.session?.alive === true
  }

  /** Aborts at the next /stop. */
  get signal(): AbortSignal {
    return this.interrupt.signal
  }

  get vacant(): boolean {
    return !this.session && !this.users
  }

  /** Runs `work` with the chat's session, which the pool leaves alone meanwhile. */
  async use<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const release = this.keep()
    const { signal } = this.interrupt
    try {
      if (this.warming) await this.warming
      // One that has been given up is of no use to whoever came after.
      if (this.waking && this.waking.signal !== signal) await Promise.allSettled([this.waking.done])
      if (!this.waking && this.session?.alive) return await work(this.session)
      this.waking ??= { signal, done: this.wake(signal).finally(() => (this.waking = undefined)) }
      return await work(await this.waking.done)
    } finally {
      release()
    }
  }

  /**
   * Loads a dormant session because a prompt is likely. Someone has only looked at the chat, so it
   * runs no set-up command, raises no card, stops no other agent and gives no session up.
   */
  warm(): void {
    const { chats, pool, workspaces, furnisher, log } = this.parts
    const { workspace: id, session: earlier, rewindTo } = chats.get(this.chat)
    if (!id || !earlier || rewindTo || !this.vacant || !pool.hasFreeSlot) return
    const workspace = workspaces.get(id)
    if (furnisher.pendingSetup(workspace)) return
    const release = this.keep()
    this.warming = this.loadAhead(workspace, earlier)
      .catch((error: unknown) => log.debug(`A chat was not resumed ahead: ${messageOf(error)}`))
      .finally(() => {
        this.warming = undefined
        release()
      })
  }

  /** Keeps the session from the pool's reach, until the returned function is called. */
  keep(): () => void {
    this.users++
    if (this.session) this.parts.pool.use(this.session)
    return () => {
      if (!--this.users && this.session) this.parts.pool.rest(this.session)
      this.onChange()
    }
  }

  /** Made on first use, so that it has the project as it is then, and an unused chat costs nothing. */
  async workspace(): Promise<Workspace> {
    const { workspace } = this.parts.chats.get(this.chat)
    if (workspace) return this.parts.workspaces.get(workspace)
    const release = this.keep()
    this.furnishing ??= this.furnish().finally(() => (this.furnishing = undefined))
    const slow = setTimeout(() => this.say('info', 'Getting this chat’s workspace ready…'), SLOW_MS)
    return this.furnishing.finally(() => {
      clearTimeout(slow)
      release()
    })
  }

  /** Runs the project's set-up command if that is due, with this person's rights. */
  async setUp(speaker: Speaker, signal: AbortSignal): Promise<void> {
    const workspace = await this.workspace()
    await setUp(this.parts, { chat: this.chat, speaker, workspace }, signal)
    this.tellWarning(workspace)
  }

  /** Gives up on waking the agent, if that is under way. */
  stopWaking(reason?: Error): void {
    this.interrupt.abort(reason)
    this.interrupt = new AbortController()
  }

  async dismiss(now: boolean): Promise<void> {
    this.stopWaking()
    await Promise.all([this.session?.stop(now), this.warming])
  }

  /** Ends an agent whose project settings have changed, so that its next start has them approved. */
  async checkConfig(session = this.session): Promise<void> {
    if (!session?.alive) return
    const { config, agent, workspace } = session.setup
    const holds = await this.parts.agentConfig.holds(config, agent, workspace).catch(() => false)
    if (!holds) await session.stop()
  }

  private async furnish(): Promise<Workspace> {
    const { chats, settings, spare, projects, furnisher } = this.parts
    settings.reload()
    const { agent, project: name, direct } = chats.get(this.chat)
    const project = projects.get(name)
    const problem = this.parts.storage.problem()
    if (problem) this.say('warning', problem)
    const warm = direct ? undefined : await spare.claim(agent, project, this.interrupt.signal)
    const workspace = warm?.workspace ?? (await furnisher.create(project, direct === 1))
    chats.setWorkspace(this.chat, workspace.id)
    if (warm) this.take(warm)
    this.tellWarning(workspace)
    return workspace
  }

  private async wake(signal: AbortSignal): Promise<Session> {
    const workspace = await this.workspace()
    signal.throwIfAborted()
    const [next] = this.parts.queue.waiting(this.chat)
    await this.setUp(next?.speaker ?? this.parts.turns.lastSpeaker(this.chat), signal)
    // Two processes must never hold one session.
    if (this.session && !this.session.alive) await this.session.closed
    const session = this.session?.alive
      ? this.session
      : await this.start(workspace, signal).catch((error: unknown) => this.askOwner(error))
    if (session !== this.session) this.take(session)
    await this.restoreOptions(session)
    if (session.alive) return session
    signal.throwIfAborted()
    throw await session.silent
  }

  private async loadAhead(workspace: Workspace, earlier: string): Promise<void> {
    const { agents, chats, pool, log } = this.parts
    const { signal } = this.interrupt
    const agent = agents.get(chats.get(this.chat).agent)
    const session = await agents.start(agent, workspace, { signal, earlier, givesWay: true })
    if (signal.aborted) return session.stop(true)
    // A prompt may be waiting for it by now.
    pool.use(session)
    this.take(session)
    await this.restoreOptions(session)
    log.debug('A chat was resumed ahead')
  }

  private tellWarning({ id }: Workspace): void {
    const { warning } = this.parts.workspaces.facts(id)
    if (!warning) return
    this.say('warning', warning)
    this.parts.workspaces.note(id, { warning: null })
  }

  private async start(workspace: Workspace, signal: AbortSignal): Promise<Session> {
    const { agents, chats, settings } = this.parts
    const { agent: name, session: earlier, rewindTo } = chats.get(this.chat)
    const agent = agents.get(name)
    const onWait = (): void => {
      const cap = settings.core.maxAgents
      this.say('info', `All agents are busy (the limit is ${cap}). This chat is waiting for one.`)
    }
    const wish = { signal, onWait, urgent: true }
    if (!earlier) return agents.start(agent, workspace, wish)
    try {
      const session = await agents.start(agent, workspace, {
        ...wish,
        earlier,
        rewindTo: rewindTo ?? undefined,
      })
      if (!signal.aborted) chats.setSession(this.chat, session.id)
      return session
    } catch (error) {
      const isSignedOut = error instanceof AgentError && error.kind === 'signed_out'
      if (signal.aborted || isSignedOut || error instanceof Unapproved) throw error
      // The earlier session is given up only once a new one has shown that the agent can run.
      const session = await agents.start(agent, workspace, wish)
      chats.setSession(this.chat, null)
      const cause = messageOf(error).replace(/\.$/, '')
      const outcome = `${agent.label} starts afresh with a recap of this chat`
      this.say('warning', `The earlier session could not be loaded (${cause}). ${outcome}.`)
      return session
    }
  }

  private askOwner(error: unknown): never {
    const { cards } = this.parts
    if (error instanceof Unapproved) {
      cards.withdrawAll(this.chat, 'config', 'it has been asked again.')
      cards.raise(this.chat, error.question)
    }
    throw error
  }

  private take(session: Session): void {
    this.session = session
    session.attach(this.listenTo(session))
    void session.closed.then(() => {
      if (this.session === session) this.session = undefined
      this.onChange()
    })
  }

  /** Agents forget some choices with their process. */
  private async restoreOptions(session: Session): Promise<void> {
    const picked = this.parts.chats.picked(this.chat)
    for (const kind of optionKinds) {
      const value = picked[kind]
      const option = value && (await session.option(kind))
      if (!session.alive) return
      if (!value || (option && option.current === value)) continue
      try {
        if (!option || !option.values.some(({ id }) => id === value)) {
          throw new AgentError('failed', 'It is no longer offered.')
        }
        await session.choose(option, value)
      } catch (error) {
        if (session.alive)
          this.say('warning', `The ${kind} ${value} could not be set again. ${messageOf(error)}`)
      }
    }
  }

  private say(level: NoticeLevel, text: string): void {
    this.parts.journal.say(this.chat, level, text)
  }
}
