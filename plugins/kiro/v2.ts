// The v2 engine speaks plain ACP. This adds its usage, command results, stalls and compaction.
import { EventEmitter, once } from 'node:events'
import {
  AgentError,
  asNumber,
  asObject,
  asObjects,
  asText,
  capabilities,
  unclear,
  withAct,
  type Act,
  type Dialect,
  type Gap,
  type Params,
  type Peer,
  type ToolChange,
  type Update,
} from '../../gateway/api.ts'
import { readCredits } from './credits.ts'
import { explained } from './errors.ts'

const COMPACT_MS = 120_000
const GAPS = capabilities.map((capability): Gap => ({
  capability,
  why: 'Kiro’s v2 engine takes no ask rules. It reads and searches unasked, and does whatever else its agent files trust. Unset POSTERN_KIRO_ENGINE to use v3.',
}))

export function v2Dialect(peer: Peer): Dialect {
  const compaction = new EventEmitter<{ end: [status: unknown] }>()
  /** The calls of this turn for which plain ACP's reading would be wrong. */
  const acts = new Map<unknown, Act | undefined>()
  return {
    call(method, params, plain) {
      if (method === 'session/prompt') acts.clear()
      return explained(plain(params))
    },

    ask(_method, params, plain) {
      const asking = plain(params)
      const act = acts.get(asking?.toolId)
      return asking?.question && act
        ? { ...asking, question: withAct(asking.question, act) }
        : asking
    },

    translate(method, params, plain) {
      const update = asObject(params.update)
      if (update.sessionUpdate === 'tool_call') acts.set(update.toolCallId, actOf(update))
      if (method === '_kiro.dev/metadata') return readUsage(params, peer.sessionId())
      if (method === '_kiro.dev/compaction/status') {
        const { type } = asObject(params.status)
        if (type !== 'started') compaction.emit('end', type)
      }
      if (update.sessionUpdate === 'stream_stall_notice') {
        return [{ type: 'notice', level: 'info', text: `Kiro: ${asText(update.message) ?? ''}` }]
      }
      return plain(params).map((each) =>
        each.type === 'tool' ? { ...each, tool: withResult(each.tool, update.rawOutput) } : each,
      )
    },

    gaps: () => GAPS,

    /** The prompt returns before the work is done. */
    async compact() {
      const signal = AbortSignal.timeout(COMPACT_MS)
      const ended = once(compaction, 'end', { signal }).catch(() => [])
      const prompt = [{ type: 'text', text: '/compact' }]
      await explained(peer.request('session/prompt', { sessionId: peer.sessionId(), prompt }))
      if ((await ended)[0] === 'completed') return true
      throw new AgentError('failed', 'Kiro did not compact the conversation.')
    },
  }
}

/** An MCP server chooses its tools' names, so those count only where Kiro's own title agrees. */
function actOf({ _meta, title, kind, rawInput }: Params): Act | undefined {
  const { toolName, mcpServerName } = asObject(asObject(_meta).kiro)
  const [server, tool] = [asText(mcpServerName), asText(toolName)]
  if (server && tool) return { capability: 'mcp', server, tool }
  if (server || asText(title)?.startsWith('Running: @')) return unclear('mcp')
  if (!tool) return undefined
  if (tool === 'subagent' && title === 'Spawning agent crew') {
    // Not plain `subagent`, which policy lets start: this one does what its agent file trusts.
    return { capability: 'other', name: 'v2 subagent' }
  }
  if (tool === 'web_search' && !asObject(rawInput).url) return { capability: 'fetch' }
  return kind && tool !== 'code' ? undefined : unclear(tool)
}

/** A subagent's credits are not in its parent's, and its context is its own. */
function readUsage(params: Params, sessionId: string | undefined): Update[] {
  const context = asNumber(params.contextUsagePercentage)
  const credits = readCredits(params.meteringUsage, 'value')
  const isOurs = !sessionId || params.sessionId === sessionId
  return isOurs && context !== undefined ? [{ type: 'usage', context }, ...credits] : credits
}

function withResult(tool: ToolChange, rawOutput: unknown): ToolChange {
  const [item] = asObjects(asObject(rawOutput).items)
  const { exit_status: exit, stdout, stderr } = asObject(item?.Json)
  if (typeof exit !== 'string') return { ...tool, output: asText(item?.Text) || tool.output }
  const code = /^exit status: (\d+)/.exec(exit)?.[1]
  const output = (asText(stdout) ?? '') + (asText(stderr) ?? '')
  const status = code === '0' ? tool.status : 'failed'
  return { ...tool, status, output, exitCode: code ? Number(code) : undefined }
}
