import { z } from 'zod'
import { asObject, asText, messageOf } from '../../../gateway/api.ts'
import type { KiroFile } from './files.ts'
import { parseJson } from './parse.ts'

const DEFAULT_SECONDS = 60
const MAX_SECONDS = 600

interface Trigger {
  /** The moment at which Kiro asks for it. */
  moment: string
  /** What its matcher is tested on. */
  on?: 'tool' | 'prompt' | 'path'
  tools?: string[]
}

/** Kiro asks nothing about files, so those triggers follow the calls that change them. */
const TRIGGERS = new Map<string, Trigger>([
  ['SessionStart', { moment: 'sessionStart' }],
  ['UserPromptSubmit', { moment: 'promptSubmit', on: 'prompt' }],
  ['PreToolUse', { moment: 'preToolUse', on: 'tool' }],
  ['PostToolUse', { moment: 'postToolUse', on: 'tool' }],
  ['Stop', { moment: 'agentStop' }],
  [
    'PostFileSave',
    { moment: 'postToolUse', on: 'path', tools: ['fs_write', 'fs_append', 'str_replace'] },
  ],
  ['PostFileDelete', { moment: 'postToolUse', on: 'path', tools: ['delete_file'] }],
])

const limit = z.number().nonnegative().optional()
const entrySchema = z.object({
  name: z.string().min(1),
  trigger: z.string(),
  matcher: z.string().optional(),
  timeout: limit,
  enabled: z.boolean().default(true),
  action: z.discriminatedUnion('type', [
    z.object({ type: z.literal('command'), command: z.string().min(1), timeout: limit }),
    z.object({ type: z.literal('agent'), prompt: z.string().min(1) }),
  ]),
})

export interface Hook extends Partial<Trigger> {
  id: string
  name: string
  path: string
  trigger?: string
  matcher?: string
  command?: string
  prompt?: string
  seconds?: number
  /** What its file says. An owner's switch wins over it. */
  enabled: boolean
  /** Why it never runs. */
  problem?: string
}

/** A file that cannot be used stands in the list as one hook with a problem. */
export function hooksIn(file: KiroFile): Hook[] {
  const { path } = file
  const { fields, problem } = parseJson(file)
  const { version, hooks } = fields
  if (path.endsWith('.hook') || version !== 'v1' || !Array.isArray(hooks)) {
    const why = path.endsWith('.hook')
      ? 'This is the older format, which the Kiro IDE can convert.'
      : 'It needs "version": "v1" and a list of "hooks".'
    const name = asText(fields.name) ?? path.replace(/^.*\//s, '')
    return [{ id: path, name, path, enabled: false, problem: problem ?? why }]
  }
  const seen = new Map<string, number>()
  return hooks.map((entry: unknown, position) => {
    const name = asText(asObject(entry).name) || `hooks[${position}]`
    const earlier = seen.get(name) ?? 0
    seen.set(name, earlier + 1)
    return {
      id: `${path}#${name}${earlier ? `#${earlier + 1}` : ''}`,
      name,
      path,
      ...read(entry, position),
    }
  })
}

function read(entry: unknown, position: number): Omit<Hook, 'id' | 'name' | 'path'> {
  const { data, error } = entrySchema.safeParse(entry)
  if (!data) {
    const { path = [], message = '' } = error.issues[0] ?? {}
    return { enabled: false, problem: `${[`hooks[${position}]`, ...path].join('.')}: ${message}.` }
  }
  const { trigger, enabled, action } = data
  const matcher = data.matcher === '*' ? undefined : data.matcher || undefined
  const { timeout } = { timeout: data.timeout ?? DEFAULT_SECONDS, ...action }
  const hook = {
    ...TRIGGERS.get(trigger),
    ...(action.type === 'agent' ? { prompt: action.prompt } : { command: action.command }),
    trigger,
    matcher,
    enabled,
    // To Kiro, zero means no limit.
    seconds: Math.min(timeout || MAX_SECONDS, MAX_SECONDS),
  }
  return { ...hook, problem: problemWith(hook) }
}

function problemWith({ moment, on, trigger, matcher, prompt }: Partial<Hook>): string | undefined {
  if (!moment)
    return `Postern runs no hook on ${trigger}, only on ${[...TRIGGERS.keys()].join(', ')}.`
  // Kiro takes a prompt before Postern has seen the file or the message.
  if (prompt && (on === 'path' || (on === 'prompt' && matcher)))
    return `On ${trigger}${on === 'prompt' ? ' with a matcher' : ''}, Postern runs only commands.`
  try {
    RegExp(matcher ?? '')
    return undefined
  } catch (error) {
    return `${messageOf(error)}.`
  }
}
