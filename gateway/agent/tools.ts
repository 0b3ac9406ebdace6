import { isDeepStrictEqual } from 'node:util'
import { isWithin } from '../../policy/within.ts'
import type { FileDiff, ToolCall, ToolChange } from '../chat/events.ts'
import type { Params } from './contract.ts'
import { fileDiff } from './file-diff.ts'
import { asObject, asObjects, asText, isObject, isTooDeep } from './json.ts'

const OUTPUT_CHARS = 100_000
const STATUSES = ['pending', 'in_progress', 'completed', 'failed'] as const

/** A path as people know it: relative to the workspace if it is inside. */
export function shownPath(path: string, folder: string): string {
  const plain = path.startsWith('file://') ? decodePath(path.slice('file://'.length)) : path
  if (!isWithin(plain, folder)) return plain
  return plain.slice(folder.length).replace(/^\/+/, '') || '.'
}

/** Reads ACP's `tool_call`, `tool_call_update`, or the call within a permission request. */
export function readToolChange(update: Params, folder: string): ToolChange | undefined {
  const id = asText(update.toolCallId)
  if (id === undefined) return undefined
  const content = asObjects(update.content)
  const texts = content.flatMap((block) => asText(asObject(block.content).text) ?? [])
  const diffs = content.flatMap((block) => readDiff(block, folder) ?? [])
  const paths = asObjects(update.locations).flatMap((location) => asText(location.path) ?? [])
  return {
    id,
    title: asText(update.title),
    kind: asText(update.kind),
    status: STATUSES.find((status) => status === update.status),
    ...readInput(update.rawInput, asText(update.kind)),
    paths: paths.length ? paths.map((path) => shownPath(path, folder)) : undefined,
    diffs: diffs.length ? diffs : undefined,
    output: texts.length ? texts.join('\n') : asText(update.rawOutput),
  }
}

/** The calls of one turn. Agents repeat themselves, so only what is new goes on to the journal. */
export class Tools {
  private readonly calls = new Map<string, ToolCall>()
  private readonly streamed = new Map<string, number>()

  get(id: string): ToolCall | undefined {
    return this.calls.get(id)
  }

  /** An update need not repeat its call's kind, which decides how its input is read. */
  withKind(update: Params): Params {
    const known = this.calls.get(asText(update.toolCallId) ?? '')
    return known && known.command === undefined ? { kind: known.kind, ...update } : update
  }

  /** Returns what is new, if anything is. An empty `input` takes back an earlier one. */
  merge(change: ToolChange): ToolChange | undefined {
    const known = this.calls.get(change.id)
    const output = change.output && cutMiddle(change.output)
    const news = Object.entries({ ...change, output }).filter(
      ([key, value]) =>
        value !== undefined && !isDeepStrictEqual(value, known?.[key as keyof ToolCall]),
    )
    if (!news.length) return undefined
    const blank = { title: 'Tool', kind: 'other', status: 'pending' } as const
    const changed = { ...Object.fromEntries(news), id: change.id }
    this.calls.set(change.id, { ...(known ?? blank), ...changed })
    return changed
  }

  /** Live output up to a limit. The final update brings the end of a longer one. */
  admitOutput(id: string, text: string): boolean {
    const before = this.streamed.get(id) ?? 0
    this.streamed.set(id, before + text.length)
    return before < OUTPUT_CHARS
  }

  clear(): void {
    this.calls.clear()
    this.streamed.clear()
  }
}

function readInput(input: unknown, kind = 'execute'): Pick<ToolChange, 'command' | 'input'> {
  if (!isObject(input)) return { input: input == null ? undefined : JSON.stringify(input) }
  // To any other tool, such as an MCP server's, `command` is an argument like the rest.
  const command = kind === 'execute' ? asText(input.command) : undefined
  // Beside a command, a description is only what the agent says of it, and unset flags are noise.
  const rest = Object.entries(input).filter(
    ([key, value]) =>
      command === undefined ||
      (key !== 'command' && key !== 'description' && value !== null && value !== false),
  )
  // Indenting takes room by the square of the depth.
  const indent = isTooDeep(input) ? 0 : 2
  return {
    command,
    input: rest.length ? JSON.stringify(Object.fromEntries(rest), null, indent) : undefined,
  }
}

function readDiff(block: Params, folder: string): FileDiff | undefined {
  const path = asText(block.path)
  if (block.type !== 'diff' || !path) return undefined
  return fileDiff(shownPath(path, folder), asText(block.oldText) ?? '', asText(block.newText) ?? '')
}

function decodePath(path: string): string {
  try {
    return decodeURIComponent(path)
  } catch {
    // Some agents put a path behind the scheme without escaping it.
    return path
  }
}

function cutMiddle(output: string): string {
  if (output.length <= OUTPUT_CHARS) return output
  const note = `\n[${output.length - OUTPUT_CHARS} characters left out]\n`
  return (output.slice(0, OUTPUT_CHARS / 2) + note + output.slice(-OUTPUT_CHARS / 2)).toWellFormed()
}
