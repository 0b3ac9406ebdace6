import { setImmediate } from 'node:timers/promises'
import manifest from '../../package.json' with { type: 'json' }
import type { Quota } from '../budget/contract.ts'
import type { AgentOption, OptionKind } from '../chat/events.ts'
import { settlesWithin } from '../deadline.ts'
import type { Log } from '../log.ts'
import type { Child, Workspace } from '../workspace/contract.ts'
import { blocksOf, type Attached } from './blocks.ts'
import type { ToolAccess } from './tool-server.ts'
import type { Connection } from './connection.ts'
import { AgentError, RpcError, type Agent, type Gap, type Params } from './contract.ts'
import { Incoming, type Listener } from './incoming.ts'
import { asObject, asText } from './json.ts'
import { readOlderOptions } from './options.ts'

/** Some agents list their models a moment after the session has opened. */
const LATE_OPTIONS_MS = 5000
const CANCEL_MS = 10_000
const WIND_UP_MS = 3000

export interface SessionSetup {
  agent: Agent
  workspace: Workspace
  log: Log
  /** The limit for every request but a prompt, which has none. */
  timeoutMs: number
  /** Stands for the project's own agent settings that it starts with. Empty if there are none. */
  config: string
  grantTools(): ToolAccess | undefined
}

/** One agent process, and the one conversation that it holds. */
export class Session {
  /** Resolves once the process can no longer be answered, with the reason. */
  readonly silent: Promise<AgentError>
  /** Resolves once the process and all that it started have gone. */
  readonly closed: Promise<void>
  alive = true
  private capabilities: Params = {}
  private openedAt = 0

  private constructor(
    readonly setup: SessionSetup,
    private readonly child: Child,
    private readonly connection: Connection,
    private readonly incoming: Incoming,
  ) {
    this.silent = connection.closed
    this.closed = connection.closed.then(() => {
      this.alive = false
      return child.stop(true)
    })
    const dialect = setup.agent.dialect?.({
      workspace: setup.workspace,
      log: setup.log,
      closed: connection.closed,
      sessionId: () => incoming.sessionId,
      request: (method, params, timeoutMs) => this.send(method, params, timeoutMs),
      ask: async (question) => incoming.listener?.ask({ question, reply: () => ({}) }),
      emit: (update) => incoming.take(update),
      tool: (id) => incoming.tools.get(id),
    })
    incoming.dialect = dialect ?? {}
  }

  /** Starts the process. `open` comes next. */
  static async spawn(setup: SessionSetup): Promise<Session> {
    const { agent, workspace, log } = setup
    // The SDK is slow to load, and the gateway should not wait for it to start serving.
    const { Connection } = await import('./connection.ts')
    const child = await workspace.spawn({ ...(await agent.program(workspace)), withTools: true })
    const incoming = new Incoming(agent.label, workspace.folder, log)
    return new Session(setup, child, new Connection(child, agent.label, incoming), incoming)
  }

  get id(): string {
    return this.incoming.sessionId ?? ''
  }

  get workspace(): Workspace {
    return this.setup.workspace
  }

  get options(): AgentOption[] {
    return this.incoming.options.all()
  }

  attach(listener: Listener): void {
    this.incoming.attach(listener)
  }

  /** What it may do without asking. Nothing if the agent does not say. */
  get gaps(): Gap[] | undefined {
    return this.incoming.dialect.gaps?.()
  }

  /** Whether nothing can happen in the workspace before the gateway has been asked. */
  get asksFirst(): boolean {
    return this.gaps?.length === 0 && !this.setup.config
  }

  /** Begins a new conversation, or loads an earlier one, if need be only up to one of its prompts. */
  async open(earlier?: string, rewindTo?: string): Promise<void> {
    const { agentCapabilities } = await this.call('initialize', {
      protocolVersion: 1,
      clientInfo: { name: 'postern', version: manifest.version },
      // The agent uses its own files and shell: they are confined, and the gateway's are not.
      clientCapabilities: { fs: { readTextFile: false, writeTextFile: false }, terminal: false },
    })
    this.capabilities = asObject(agentCapabilities)
    const tools = asObject(this.capabilities.mcpCapabilities).http
      ? this.setup.grantTools()
      : undefined
    void this.silent.then(() => tools?.revoke())
    const params = { cwd: this.workspace.folder, mcpServers: tools ? [tools.server] : [] }
    const id = earlier && rewindTo ? await this.rewind(earlier, rewindTo) : earlier
    const result = await (id ? this.load(id, params) : this.call('session/new', params))
    this.incoming.sessionId = id ?? asText(result.sessionId)
    if (!this.id) throw new AgentError('failed', `${this.setup.agent.label} opened no session.`)
    this.openedAt = Date.now()
    this.incoming.options.older = readOlderOptions(result)
    // A list that arrived as an update may be newer than the one in the result.
    if (!this.incoming.options.config.length) this.takeOptions(result)
    this.incoming.tellOptions()
  }

  /** Runs one turn, and returns ACP's reason for its end. */
  async prompt(texts: string[], attached: Attached[] = []): Promise<string> {
    this.incoming.beginTurn()
    const prompt = blocksOf(texts, attached, asObject(this.capabilities.promptCapabilities))
    const result = await this.call('session/prompt', { sessionId: this.id, prompt })
    return asText(result.stopReason) ?? 'end_turn'
  }

  /** Asks the agent to stop, and kills it if `work` does not end soon after. */
  async cancel(work: Promise<unknown>): Promise<void> {
    this.call('session/cancel', { sessionId: this.id }).catch(() => undefined)
    if (!(await settlesWithin(work, CANCEL_MS))) await this.stop(true)
  }

  /** Gives the agent a moment to end `work` and save its session, before its process is ended. */
  async windUp(work: Promise<unknown>): Promise<void> {
    if (this.incoming.dialect.losesByCancel?.()) return
    await settlesWithin(this.cancel(work), WIND_UP_MS)
  }

  get canSteer(): boolean {
    return this.incoming.dialect.steer !== undefined
  }

  async steer(id: string, text: string): Promise<boolean> {
    return (await this.incoming.dialect.steer?.(id, text)) ?? false
  }

  async compact(): Promise<void> {
    if (await this.incoming.dialect.compact?.()) return
    const command = this.incoming.commands.find(({ name }) => /^compact$|^compress$/.test(name))
    if (!command) {
      const message = `${this.setup.agent.label} cannot compact a conversation. /clear forgets it.`
      throw new AgentError('failed', message)
    }
    const stopReason = await this.prompt([`/${command.name}`])
    if (stopReason === 'cancelled') throw new DOMException('Stopped', 'AbortError')
  }

  async quota(): Promise<Quota | undefined> {
    return this.incoming.dialect.quota?.()
  }

  async option(kind: OptionKind): Promise<AgentOption | undefined> {
    const { options } = this.incoming
    // Effort comes and goes with the model, so once that is listed there is nothing to wait for.
    const listed = (): boolean => !!(options.find(kind) ?? options.find('model'))
    const patience = this.openedAt + LATE_OPTIONS_MS - Date.now()
    if (!listed() && patience > 0) {
      const { promise, resolve } = Promise.withResolvers<void>()
      const look = (): void => (listed() ? resolve() : undefined)
      this.incoming.on('options', look)
      await settlesWithin(Promise.race([promise, this.silent]), patience)
      this.incoming.off('options', look)
    }
    return options.find(kind)
  }

  /** Sets an option and reads it back, because an agent may take a value without using it. */
  async choose(option: AgentOption, value: string): Promise<void> {
    const { options } = this.incoming
    const [method, params] = options.requestFor(option, value)
    const result = await this.call(method, { sessionId: this.id, ...params })
    const holds = (): boolean => this.options.find(({ id }) => id === option.id)?.current === value
    // An update that has brought the value may be newer than the list in the result.
    if (holds()) return
    if (!this.takeOptions(result) && option.kind) options.noteCurrent(option.kind, value)
    this.incoming.tellOptions()
    if (!holds()) {
      throw new AgentError('failed', `${this.setup.agent.label} did not take ${value}.`)
    }
  }

  async stop(now = false): Promise<void> {
    this.alive = false
    // The replies for cards that were just withdrawn go out before its input is closed.
    if (!now) await setImmediate()
    await this.child.stop(now)
    await this.closed
  }

  private async rewind(sessionId: string, messageId: string): Promise<string> {
    const { agent, workspace } = this.setup
    const { dialect } = this.incoming
    if (!dialect.rewind) throw new AgentError('failed', `${agent.label} cannot rewind a session.`)
    await agent.unlock?.(workspace, sessionId)
    return dialect.rewind(sessionId, messageId)
  }

  private async load(sessionId: string, params: Params): Promise<Params> {
    const { agent, workspace } = this.setup
    if (this.capabilities.loadSession !== true)
      throw new AgentError('failed', `${agent.label} cannot load a session.`)
    await agent.unlock?.(workspace, sessionId)
    this.incoming.sessionId = sessionId
    this.incoming.replaying = true
    try {
      return await this.call('session/load', { sessionId, ...params })
    } finally {
      this.incoming.replaying = false
    }
  }

  private takeOptions({ configOptions }: Params): boolean {
    if (!Array.isArray(configOptions)) return false
    // As an update, so that a dialect has one place to amend the list.
    const update = { sessionUpdate: 'config_option_update', configOptions }
    this.incoming.notification('session/update', { sessionId: this.id, update })
    return true
  }

  private async call(method: string, params: Params): Promise<Params> {
    const { dialect } = this.incoming
    const plain = (given: Params): Promise<Params> => this.send(method, given)
    try {
      return await (dialect.call?.(method, params, plain) ?? plain(params))
    } catch (error) {
      if (!(error instanceof RpcError)) throw error
      const detail = asText(error.data) ?? asText(asObject(error.data).details)
      const message = [error.message, detail].filter(Boolean).join(': ')
      throw new AgentError('failed', `${this.setup.agent.label} reported: ${message}`)
    }
  }

  private async send(method: string, params: Params, ms = this.setup.timeoutMs): Promise<Params> {
    if (method === 'session/cancel') return this.connection.notify(method, params).then(() => ({}))
    const reply = this.connection.request(method, params)
    if (method === 'session/prompt' || (await settlesWithin(reply, ms))) return reply
    const message = `${this.setup.agent.label} did not answer ${method} within ${ms / 1000} s.`
    throw new AgentError('failed', message)
  }
}
