import {
  asObject,
  asObjects,
  asText,
  type AgentError,
  type AgentOption,
  type Asking,
  type Dialect,
  type Gap,
  type Params,
  type Peer,
  type Quota,
  type Update,
} from '../../../gateway/api.ts'
import { explained, kiroError } from '../errors.ts'
import { Runs } from '../workflows/runs.ts'
import { WorkflowTurns } from '../workflows/turns.ts'
import { Calls } from './calls.ts'
import { Compaction } from './compaction.ts'
import { Handshake } from './handshake.ts'
import { readInfo, readSharedInfo } from './info.ts'
import { elicit, showUrl } from './mcp.ts'
import { metaOf, notice } from './meta.ts'
import { askPermission } from './permission.ts'
import { askChoice, askUserInput, isQuestion } from './questions.ts'
import { askReview, isReview } from './review.ts'
import { readQuota } from './quota.ts'
import { Rewind } from './rewind.ts'
import { Rules } from './rules.ts'
import { Steers } from './steers.ts'
import { Turns } from './turns.ts'
import { Words } from './words.ts'

/** Hands each frame of Kiro's v3 engine to the part that understands it. */
export class V3Dialect implements Dialect {
  private readonly handshake = new Handshake()
  private readonly words = new Words()
  private readonly turns: Turns
  private readonly steers: Steers
  private readonly calls: Calls
  private readonly compaction: Compaction
  private readonly rules: Rules
  private readonly rewinding: Rewind
  private readonly workflows: WorkflowTurns
  /** Kiro announces an error before it fails the prompt with the same one. */
  private announced?: AgentError
  private opening = ''
  private isOpen = false

  constructor(
    private readonly peer: Peer,
    isConfined: boolean,
  ) {
    this.rules = new Rules(peer, isConfined)
    this.rewinding = new Rewind(peer, this.handshake)
    this.turns = new Turns(peer)
    this.steers = new Steers(peer)
    this.calls = new Calls(peer)
    this.compaction = new Compaction(peer)
    this.workflows = new WorkflowTurns(peer, this.turns)
  }

  call(
    method: string,
    params: Params,
    plain: (params: Params) => Promise<Params>,
  ): Promise<Params> {
    const send = (given: Params): Promise<Params> => explained(plain(given))
    switch (method) {
      case 'initialize':
        return this.handshake.initialize(params, send)
      case 'session/new':
        return this.open(params, send(params))
      case 'session/load':
        return this.open(params, this.handshake.load(params, send))
      // Each mode brings rules of its own.
      case 'session/set_mode':
        return send(params).finally(() => this.rules.refresh())
      case 'session/set_config_option':
        return send(params).finally(() => params.configId === 'mode' && this.rules.refresh())
      case 'session/prompt':
        this.opening = asText(asObjects(params.prompt)[0]?.text) ?? ''
        return this.workflows.take(params, () => this.prompt(() => send(params)))
      case 'session/cancel':
        return Promise.all([this.turns.cancel(), this.workflows.cancel()]).then(() => ({}))
      default:
        return send(params)
    }
  }

  translate(method: string, params: Params, plain: (params: Params) => Update[]): Update[] {
    if (method === '_kiro/tools/content_chunk') return readLiveOutput(params)
    // What is said of runs while a session opens is history.
    if (method.startsWith('_kiro/workflow/') || method === '_kiro/session/notify')
      return this.isOpen ? this.workflows.hear(method, params) : []
    if (method.startsWith('_kiro/policy/')) void this.rules.refresh()
    const update = asObject(params.update)
    const meta = metaOf(update)
    if (meta.replay === true) {
      this.handshake.noteReplay()
      if (update.sessionUpdate === 'user_message_chunk') {
        this.rewinding.noteReplay(params.sessionId, meta.messageId)
      }
      return []
    }
    if (params.sessionId && params.sessionId === this.rewinding.original) return []
    if (update.sessionUpdate !== 'session_info_update') {
      // Every chunk passes here, and flatMap would add a tenth to its cost.
      const amended: Update[] = []
      for (const each of plain(params)) amended.push(...this.amend(each, update, meta))
      return amended
    }
    const ours = this.peer.sessionId() ?? params.sessionId
    if (params.sessionId !== ours || meta.agentSubtaskId) return this.readOthersInfo(meta)
    return [...plain(params).filter((each) => !this.isEcho(each)), ...this.readOwnInfo(meta)]
  }

  ask(
    method: string,
    params: Params,
    plain: (params: Params) => Asking | undefined,
  ): Promise<Asking | undefined> | Asking | undefined {
    const { peer, calls, turns } = this
    this.compaction.noteLife()
    turns.noteRequest()
    switch (method) {
      case 'session/request_permission':
        if (isReview(params)) return askReview(params, calls.diffs(), peer.workspace.folder)
        if (isQuestion(params)) return askChoice(params, turns.canceller())
        return askPermission(plain(params), params, calls, peer)
      case '_kiro/userInput':
        return askUserInput(params, turns.canceller())
      case '_kiro/mcp/elicitation':
        return elicit(params, peer)
      case '_kiro/openExternalUrl':
        return showUrl(params, peer)
      default:
        return plain(params)
    }
  }

  async steer(id: string, text: string): Promise<boolean> {
    return (await this.turns.joinable()) && this.steers.offer(id, text)
  }

  async compact(): Promise<boolean> {
    await this.compaction.request()
    return true
  }

  rewind(sessionId: string, messageId: string): Promise<string> {
    return this.rewinding.before(sessionId, messageId)
  }

  quota(): Promise<Quota> {
    return readQuota(this.peer)
  }

  gaps(): Gap[] {
    return this.rules.gaps
  }

  losesByCancel(): boolean {
    return Runs.of(this.peer).live.size > 0
  }

  private async open(params: Params, reply: Promise<Params>): Promise<Params> {
    const result = await reply
    this.rewinding.checkLoaded(params.sessionId)
    await this.rules.open(asText(params.sessionId ?? result.sessionId))
    this.isOpen = true
    return result
  }

  private async prompt(send: () => Promise<Params>): Promise<Params> {
    try {
      const result = await this.turns.prompt(() => {
        this.calls.beginTurn()
        return this.compaction.watch(send())
      })
      if (this.announced && result.stopReason === 'error') throw this.announced
      if (this.announced) this.peer.emit(notice('error', this.announced.message))
      return result
    } finally {
      this.announced = undefined
      for (const update of this.words.flushAll()) this.peer.emit(update)
      await this.steers.takeBack()
    }
  }

  private amend(plain: Update, update: Params, meta: Params): Update[] {
    switch (plain.type) {
      case 'text':
      case 'thought': {
        this.compaction.noteLife()
        const messageId = asText(meta.replayId) ?? plain.messageId
        const parent = this.calls.parentOf(meta) ?? plain.parent
        const said = { type: plain.type, text: plain.text, messageId, parent }
        return this.steers.anyRead ? this.words.filter(said) : [said]
      }
      case 'tool': {
        this.compaction.noteLife()
        const tool = this.calls.amend(plain.tool, update)
        if (!tool) return []
        const rest = this.peer.tool(tool.id) ? [] : this.words.flush(tool.parent)
        return [...rest, { type: 'tool', tool }]
      }
      case 'options':
        return [{ type: 'options', options: plain.options.map(withEffortKind) }]
      default:
        return [plain]
    }
  }

  private readOwnInfo(meta: Params): Update[] {
    switch (meta.kind) {
      case 'turn_start': {
        const ended = this.turns.noteStart()
        return ended && !this.workflows.expectsReport
          ? [notice('info', 'Kiro began a turn of its own.'), { type: 'own_turn', ended }]
          : []
      }
      case 'turn_end':
        this.turns.noteEnd()
        return this.words.flushAll()
      case 'focus_update':
        if (meta.status === 'idle') this.turns.noteIdle()
        return []
      case 'steering_injected':
        this.steers.injected(asText(meta.messageId) ?? '')
        return []
      case 'steering_cleared':
        this.steers.cleared(meta.messageIds)
        return []
      case 'summarization_started':
        return this.compaction.started()
      case 'summarization_completed':
        return this.compaction.completed()
      case 'summarization_failed':
        return this.compaction.failed(meta.reason)
      case 'display_error': {
        const error = kiroError(asText(meta.message) ?? 'an error', asText(meta.errorType))
        if (!this.turns.isPrompted) return [notice('error', error.message)]
        this.announced = error
        return []
      }
      default:
        return readInfo(meta)
    }
  }

  /** From a subagent or a workflow. A steer can reach one of those, and has then been read. */
  private readOthersInfo(meta: Params): Update[] {
    return meta.kind === 'steering_injected' ? this.readOwnInfo(meta) : readSharedInfo(meta)
  }

  /** Kiro's first title is only the start of the prompt, which may be a recap. */
  private isEcho(update: Update): boolean {
    const squeeze = (text: string): string => text.replace(/\s+|\.\.\.$/g, '')
    return update.type === 'title' && squeeze(this.opening).startsWith(squeeze(update.title))
  }
}

function readLiveOutput(params: Params): Update[] {
  const id = asText(params.toolCallId)
  const text = asText(asObject(asObject(params.content).content).text)
  return id && text ? [{ type: 'tool_output', id, text }] : []
}

/** Kiro's effort is known by its id. Its `thinking` switch is something else. */
function withEffortKind(option: AgentOption): AgentOption {
  if (option.id === 'effortLevel') return { ...option, kind: 'effort' }
  return option.kind === 'effort' ? { ...option, kind: undefined } : option
}
