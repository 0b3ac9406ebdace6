// OpenCode's request for permission leaves out the path of a read and the folder of a command, so
// a call is judged by the update that announced it.
import { EventEmitter, once } from 'node:events'
import {
  asObject,
  asText,
  unclear,
  type Act,
  type Dialect,
  type Params,
} from '../../gateway/api.ts'
import { askingTo } from './asking.ts'
import { FIRST_LINE } from './opencode-home.ts'

/** A request can overtake that update. */
const LATE_MS = 5000

export function opencodeDialect(): Dialect {
  const running = new Map<unknown, Params>()
  const news = new EventEmitter()

  async function inputOf(id: string): Promise<Params | undefined> {
    if (!running.has(id))
      await once(news, id, { signal: AbortSignal.timeout(LATE_MS) }).catch(() => undefined)
    return running.get(id)
  }

  return {
    translate(_, params, plain) {
      const update = asObject(params.update)
      const id = asText(update.toolCallId)
      if (!id) return plain(params)
      if (update.status === 'in_progress') {
        running.set(id, tidy(update.rawInput))
        news.emit(id)
      } else running.delete(id)
      const rawInput = update.rawInput && tidy(update.rawInput)
      const title = asText(update.title)?.replace(FIRST_LINE, '')
      return plain({ ...params, update: { ...update, title, rawInput } })
    },
    async ask(method, params, plain) {
      // It offers each edit to the client, though it makes the edit itself.
      if (method === 'fs/write_text_file') return { reply: () => ({}) }
      const call = asObject(params.toolCall)
      const id = asText(call.toolCallId)
      if (!id) return plain(params)
      const input = await inputOf(id)
      const asked = tidy(call.rawInput)
      const command = call.kind === 'execute' ? { command: asked.command } : {}
      const toolCall = { ...call, ...readCall(call, { ...(input ?? asked), ...command }) }
      const asking = plain({ ...params, toolCall })
      const name = asText(call.title) ?? 'tool'
      if (!input) return askingTo(unclear(asText(call.kind) ?? 'tool'), asking)
      return askingTo(call.kind === 'other' ? actOf(name) : undefined, asking)
    },
  }
}

/** Without the line that Postern's plugin has added. */
function tidy(rawInput: unknown): Params {
  const input = asObject(rawInput)
  const command = asText(input.command)
  if (!command?.startsWith(FIRST_LINE)) return input
  return { ...input, command: command.slice(FIRST_LINE.length) }
}

function readCall({ kind }: Params, input: Params): Params {
  if (kind === 'edit') return { title: 'Edit files', rawInput: input }
  // The tool takes no `cwd`, whatever the update says, so only a `workdir` counts.
  if (kind === 'execute')
    return { rawInput: { ...input, cwd: null, workdir: input.workdir ?? '.' } }
  return { rawInput: kind === 'search' ? { path: '.', ...input } : input }
}

/** An MCP tool is called `server_tool`, which only tells them apart for a server that is known. */
function actOf(name: string): Act {
  const tool = /^postern_(.+)/.exec(name)?.[1]
  return tool ? { capability: 'mcp', server: 'postern', tool } : unclear(name)
}
