import {
  asNumber,
  asObject,
  asObjects,
  asText,
  type FileDiff,
  type Params,
  type Peer,
  type ToolChange,
} from '../../../gateway/api.ts'
import { metaOf } from './meta.ts'

// The first is housekeeping, and the second is shown as a card.
const HIDDEN_TOOLS = new Set<unknown>(['fetch_cloud_config', 'user_input'])

/** What Kiro's tool updates say beyond plain ACP. */
export class Calls {
  /** Later updates of a hidden call carry only its id. */
  private readonly hidden = new Set<string>()
  private readonly inputs = new Map<string, Params>()
  /** A subagent's call, by the id that marks all that the subagent emits. */
  private readonly subagents = new Map<string, string>()

  constructor(private readonly peer: Peer) {}

  beginTurn(): void {
    this.inputs.clear()
  }

  inputOf(id: string): Params {
    return this.inputs.get(id) ?? {}
  }

  parentOf(meta: Params): string | undefined {
    const subtask = asText(meta.agentSubtaskId)
    return subtask && (this.subagents.get(subtask) ?? subtask)
  }

  /** The changes that this turn's calls have made, in order. */
  diffs(): FileDiff[] {
    const calls = [...this.inputs.keys()].map((id) => this.peer.tool(id))
    return calls.flatMap((call) => (call?.status === 'completed' && call.diffs) || [])
  }

  /** Amends plain ACP's reading of an update. Returns nothing for a call that is not shown. */
  amend(change: ToolChange, update: Params): ToolChange | undefined {
    const { id } = change
    const meta = metaOf(update)
    if (HIDDEN_TOOLS.has(meta.toolId)) this.hidden.add(id)
    if (this.hidden.has(id)) return undefined
    if (update.rawInput) this.inputs.set(id, asObject(update.rawInput))

    const isSubagent = meta.kind === 'agent-subtask'
    if (isSubagent) this.subagents.set(String(meta.agentSubtaskId), id)
    const parent = this.parentOf(meta)

    // Kiro reports a write as a new file, so the diff that was made for its card stands.
    const known = this.peer.tool(id)?.diffs
    const hasOldText = asObjects(update.content).some(({ oldText }) => oldText)
    const diffs = hasOldText ? change.diffs : (known ?? change.diffs)
    const raw = asObject(update.rawOutput)
    return {
      ...change,
      parent: parent === id ? undefined : (parent ?? change.parent),
      diffs,
      input: diffs ? '' : change.input,
      // On some releases the text in `content` is JSON.
      output: asText(raw.output) ?? asText(raw.response) ?? asText(raw.message) ?? change.output,
      exitCode: asNumber(raw.exitCode),
    }
  }
}
