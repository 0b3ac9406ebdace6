import { capabilities } from '../../policy/contract.ts'
import type { Quota } from '../budget/contract.ts'
import { Refusal } from '../errors.ts'
import type { AgentConfig } from '../guard/agent-config.ts'
import type { Log } from '../log.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Furnisher } from '../project/furnisher.ts'
import type { Settings } from '../settings/settings.ts'
import type { Workspace } from '../workspace/contract.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import { AgentError, type Agent, type Gap } from './contract.ts'
import type { Pool, Wish } from './pool.ts'
import type { ToolServer } from './tool-server.ts'
import { Session } from './session.ts'

// Anyone may ask whether the gateway is ready, and finding out starts a process.
const READINESS_MS = 2000

const NOT_READY = {
  missing: 'The agent is not installed.',
  signed_out: 'The agent is signed out.',
  gone: 'The agent cannot start.',
  failed: 'The agent cannot start.',
}

export interface StartOptions extends Wish {
  /** The id of a session to load. */
  earlier?: string
  rewindTo?: string
}

/** The agents that plugins offer: which is the default, whether it can run, and starting one. */
export class Agents {
  private readiness?: { at: number; problem: Promise<string | undefined> }
  /** The session that each agent opened last. */
  private readonly latest = new Map<string, Session>()

  constructor(
    private readonly registry: Registry<Agent>,
    private readonly settings: Settings,
    private readonly workspaces: Workspaces,
    private readonly furnisher: Furnisher,
    private readonly pool: Pool,
    readonly tools: ToolServer,
    private readonly config: AgentConfig,
    private readonly log: Log,
  ) {}

  /** Unless the settings say otherwise, the first that was added. */
  get defaultName(): string {
    return this.settings.core.agent ?? this.registry.names()[0] ?? ''
  }

  find(name: string): Agent | undefined {
    return this.registry.get(name)
  }

  get(name: string): Agent {
    const agent = this.find(name)
    if (agent) return agent
    const known = this.registry.names().join(', ')
    throw new Refusal('invalid', `There is no agent called "${name}". The agents are: ${known}.`)
  }

  async check(agent: Agent): Promise<string> {
    return (await agent.check?.(this.workspaces.checks)) ?? ''
  }

  forgetReadiness(): void {
    this.readiness = undefined
  }

  /** Why a new chat could not run a turn, in words that are safe to tell anyone. */
  problem(): Promise<string | undefined> {
    if (!this.readiness || Date.now() - this.readiness.at > READINESS_MS) {
      const problem = this.findProblem().finally(() => (readiness.at = Date.now()))
      const readiness = { at: Infinity, problem }
      this.readiness = readiness
    }
    return this.readiness.problem
  }

  /** An open session, in use until it is handed to `pool.rest`. */
  async start(agent: Agent, workspace: Workspace, options: StartOptions): Promise<Session> {
    const { signal, earlier, rewindTo } = options
    const timeoutMs = this.settings.core.startSeconds * 1000
    const make = async (): Promise<Session> =>
      Session.spawn({
        agent,
        workspace,
        timeoutMs,
        log: this.log,
        // Only once it has its slot, which may be long after it asked.
        config: await this.config.clear(agent, workspace),
        grantTools: () => this.tools.grant(workspace.id),
      })
    const session = await this.pool.spawn(make, options)
    const abort = (): void => void session.stop(true)
    signal.addEventListener('abort', abort)
    try {
      signal.throwIfAborted()
      await session.open(earlier, rewindTo)
      this.latest.set(agent.name, session)
      return session
    } catch (error) {
      await session.stop(true)
      throw error
    } finally {
      signal.removeEventListener('abort', abort)
    }
  }

  /** What the agent's last session could do unasked. Nothing is known before it has had one. */
  gapsOf(name: string): Gap[] {
    const session = this.latest.get(name)
    if (!session) return []
    const why = `Postern cannot tell whether ${session.setup.agent.label} asks before every call.`
    return session.gaps ?? capabilities.map((capability) => ({ capability, why }))
  }

  /** Asks the default agent, which is started for it if it is not awake and there is room. */
  async quota(): Promise<Quota | undefined> {
    const agent = this.get(this.defaultName)
    const awake = this.latest.get(agent.name)
    if (awake?.alive) return awake.quota()
    const session = await this.startInChecks(agent)
    return session.quota().finally(() => session.stop())
  }

  /** A session of no chat, which gives way like any idle one. */
  async startIdle(name: string): Promise<Session> {
    const session = await this.startInChecks(this.get(name))
    this.pool.rest(session, { expires: false })
    return session
  }

  private startInChecks(agent: Agent): Promise<Session> {
    const busy = new AbortController()
    const onWait = (): void => busy.abort(new Refusal('unavailable', 'Every agent is at work.'))
    return this.start(agent, this.workspaces.checks, { signal: busy.signal, onWait })
  }

  private async findProblem(): Promise<string | undefined> {
    try {
      await this.check(this.get(this.defaultName))
      return (await this.furnisher.problem()) && 'The project cannot be used.'
    } catch (error) {
      return error instanceof AgentError
        ? (error.openly ?? NOT_READY[error.kind])
        : NOT_READY.failed
    }
  }
}
