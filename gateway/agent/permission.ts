import { z } from 'zod'
import type { Choice, Question, ToolCall } from '../chat/events.ts'
import { readAct, withAct, type CallFacts } from './acts.ts'
import { RpcError, type Asking, type Params } from './contract.ts'
import { asObject } from './json.ts'

const INVALID_PARAMS = -32602

const requestSchema = z.object({
  toolCall: z.looseObject({ toolCallId: z.string() }),
  options: z.array(z.object({ optionId: z.string(), kind: z.string() })).min(1),
})
export type PermissionRequest = z.infer<typeof requestSchema>

const ALLOW: Choice = { id: 'allow', label: 'Allow', effect: 'allow' }
const DENY: Choice = { id: 'deny', label: 'Deny', effect: 'deny' }

export function readPermissionRequest(params: Params): PermissionRequest {
  const { data, error } = requestSchema.safeParse(params)
  if (data) return data
  const field = error.issues[0]?.path.join('.')
  throw new RpcError(INVALID_PARAMS, `its "${field}" is missing or malformed`, undefined)
}

/**
 * A card for one call. Options are picked by kind, as ids and order differ between agents. The
 * agent's own "always" is never picked: it would stop asking, and later calls would go unseen.
 */
export function askPermission(
  { options }: PermissionRequest,
  tool: ToolCall,
  folder: string,
): Asking {
  const optionOf = (kind: string): string | undefined =>
    options.find((option) => option.kind === kind)?.optionId
  const [allow, deny] = [optionOf('allow_once'), optionOf('reject_once')]
  const { title, command, paths, diffs } = tool
  const question: Question = {
    kind: 'permission',
    // A command speaks for itself. Its title is the agent's account of it, and may be wrong.
    title: command === undefined ? title : 'Run a command',
    command,
    diffs,
    paths: diffs ? undefined : paths,
    input: (!diffs && tool.input) || undefined,
    choices: allow === undefined ? [DENY] : [ALLOW, DENY],
  }
  return {
    toolId: tool.id,
    question: withAct(question, readAct(callOf(tool), folder)),
    reply(answer) {
      const optionId = answer && (answer.choice === ALLOW.id ? allow : deny)
      if (optionId === undefined) return { outcome: { outcome: 'cancelled' } }
      return { outcome: { outcome: 'selected', optionId } }
    },
  }
}

export function pathsOf({ paths = [], diffs = [] }: Partial<ToolCall> = {}): string[] {
  return [...paths, ...diffs.map(({ path }) => path)]
}

function callOf(tool: ToolCall): CallFacts {
  const input = { command: tool.command, ...asObject(JSON.parse(tool.input || '{}')) }
  return { kind: tool.kind, input, paths: pathsOf(tool) }
}
