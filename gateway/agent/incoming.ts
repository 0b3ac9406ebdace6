import { EventEmitter } from 'node:events'
import type { AgentCommand, Answer, ToolCall } from '../chat/events.ts'
import { messageOf } from '../errors.ts'
import type { Log } from '../log.ts'
import { oneLine } from '../text.ts'
import type { Handlers } from './connection.ts'
import { RpcError, type Asking, type Dialect, type Params, type Update } from './contract.ts'
import { asObject, asText } from './json.ts'
import { Options } from './options.ts'
import { askPermission, pathsOf, readPermissionRequest } from './permission.ts'
import { readToolChange, Tools } from './tools.ts'
import { readUpdate } from './updates.ts'

const METHOD_NOT_FOUND = -32601
const COMPLAINTS_PER_TURN = 5

/** Whoever a session works for. A spare has nobody yet. */
export interface Listener {
  update(update: Update): void
  /** Resolves with no answer if the card is withdrawn. */
  ask(asking: Asking): Promise<Answer | undefined>
}

/** Turns all that one agent process says into updates and questions, and keeps what they add up to. */
export class Incoming extends EventEmitter<{ options: [] }> implements Handlers {
  dialect: Dialect = {}
  listener?: Listener
  sessionId?: string
  /** While a session loads, the agent repeats what the journal has already. */
  replaying = false
  commands: AgentCommand[] = []
  readonly options = new Options()
  readonly tools = new Tools()
  private readonly complaints = new Set<string>()
  private toldOptions = ''

  constructor(
    private readonly label: string,
    private readonly folder: string,
    private readonly log: Log,
  ) {
    super()
  }

  attach(listener: Listener): void {
    this.listener = listener
    this.tellOptions()
    if (this.commands.length) listener.update({ type: 'commands', commands: this.commands })
  }

  beginTurn(): void {
    this.tools.clear()
    this.complaints.clear()
  }

  notification(method: string, params: Params): void {
    let updates: Update[] = []
    try {
      const plain = (given: Params): Update[] => this.readPlain(method, given)
      updates = this.dialect.translate?.(method, params, plain) ?? plain(params)
    } catch (error) {
      this.log.error({ err: error, method }, 'An update could not be translated')
      this.complain(method, `sent an update that could not be read (${method}). It was skipped.`)
    }
    for (const update of updates) this.take(update)
  }

  async request(method: string, params: Params): Promise<Params> {
    let asking: Asking | undefined
    try {
      const plain = (given: Params): Asking | undefined => this.askPlain(method, given)
      asking = await (this.dialect.ask ? this.dialect.ask(method, params, plain) : plain(params))
      if (!asking) throw new RpcError(METHOD_NOT_FOUND, 'Postern has no such method', undefined)
    } catch (error) {
      const what = `${oneLine(method, 80)}: ${messageOf(error)}`
      this.complain(method, `made a request that was refused (${what}).`)
      throw error
    }
    // A card that fails counts as withdrawn, because an agent may take an error reply for a yes.
    const answer = await (asking.question && this.listener?.ask(asking))?.catch(
      (error: unknown) => {
        this.log.error({ err: error, method }, 'A question could not be asked')
        return undefined
      },
    )
    return asking.reply(answer)
  }

  garbage(line: string): void {
    this.complain('', `wrote something that is not ACP, which was skipped: ${oneLine(line, 200)}`)
  }

  take(update: Update): void {
    if (update.type === 'options') {
      this.options.config = update.options
      return this.tellOptions()
    }
    if (update.type === 'commands') this.commands = update.commands
    else if (this.replaying) return

    if (update.type === 'tool') {
      const tool = this.tools.merge(update.tool)
      if (tool) this.listener?.update({ type: 'tool', tool })
    } else if (update.type !== 'tool_output' || this.tools.admitOutput(update.id, update.text)) {
      this.listener?.update(update)
    }
  }

  tellOptions(): void {
    this.emit('options')
    const options = this.options.all()
    const json = JSON.stringify(options)
    if (!this.listener || !options.length || json === this.toldOptions) return
    this.toldOptions = json
    this.listener.update({ type: 'options', options })
  }

  private readPlain(method: string, params: Params): Update[] {
    // Vendors' notifications are optional by definition, and start with an underscore.
    if (method.startsWith('_')) return []
    const update = this.tools.withKind(asObject(params.update))
    const isOurs = this.isOurs(params)
    if (update.sessionUpdate === 'current_mode_update') {
      if (isOurs) this.options.noteCurrent('mode', asText(update.currentModeId) ?? '')
      this.tellOptions()
      return []
    }
    const updates = method === 'session/update' ? readUpdate(update, this.folder) : undefined
    if (!updates) {
      const kind = oneLine(asText(update.sessionUpdate) ?? method, 80)
      this.complain(kind, `sent an update that Postern does not know (${kind}). It was skipped.`)
      return []
    }
    return isOurs ? updates : updates.flatMap((each) => ofSubagent(each, String(params.sessionId)))
  }

  private askPlain(method: string, params: Params): Asking | undefined {
    if (method !== 'session/request_permission') return undefined
    const request = readPermissionRequest(params)
    const id = request.toolCall.toolCallId
    const change = { ...readToolChange(this.tools.withKind(request.toolCall), this.folder), id }
    const known = this.tools.get(id)
    // What was announced stands in the transcript; what the request adds matters for the card.
    if (!known) this.take({ type: 'tool', tool: change })
    const given = Object.entries(change).filter(([, value]) => value !== undefined)
    const blank: ToolCall = { id, title: 'Tool', kind: 'other', status: 'pending' }
    const paths = [...new Set([...pathsOf(known), ...pathsOf(change)])]
    const tool = { ...blank, ...known, ...Object.fromEntries(given) }
    return askPermission(request, paths.length ? { ...tool, paths } : tool, this.folder)
  }

  /** Updates can come before the reply that names the session. */
  private isOurs({ sessionId }: Params): boolean {
    return !this.sessionId || typeof sessionId !== 'string' || sessionId === this.sessionId
  }

  private complain(subject: string, what: string): void {
    if (this.complaints.has(subject) || this.complaints.size >= COMPLAINTS_PER_TURN) return
    this.complaints.add(subject)
    const text = `${this.label} ${what}`
    this.log.warn(text)
    this.take({ type: 'notice', level: 'warning', text })
  }
}

/** A subagent in a session of its own: its words and calls are shown apart, and the rest is its own. */
function ofSubagent(update: Update, parent: string): Update[] {
  if (update.type === 'text' || update.type === 'thought') return [{ ...update, parent }]
  return update.type === 'tool' ? [{ type: 'tool', tool: { ...update.tool, parent } }] : []
}
