// What follows /workflow. The same words are the prompt that has the dialect carry it out.
import { oneLine, Refusal } from '../../../gateway/api.ts'
import { splitVerb } from '../verb.ts'

const MAX_INPUTS = 50
export const CONTROLS = ['pause', 'resume', 'retry', 'cancel'] as const
export type Control = (typeof CONTROLS)[number]

export type Order =
  | { verb: 'run'; name: string; inputs: Record<string, string> }
  /** With no id, it means the latest run that it fits. */
  | { verb: Control; id?: string }
  | { verb: 'answer'; id?: string; text: string }

export function readOrder(args: string): Order {
  const [first, rest] = splitVerb(args)
  const verb = CONTROLS.find((each) => each === first)
  if (verb) return { verb, id: rest || undefined }
  if (first === 'answer') {
    const [, id, text = ''] = /^(?:(wf_[\w-]+)(?:\s+|$))?(.*)$/s.exec(rest) ?? []
    if (!text) throw new Refusal('invalid', 'Send /workflow answer, and then your answer.')
    return { verb: first, id, text }
  }
  const words = first === 'run' && rest ? rest : args
  const [name = ''] = /^"(?:[^"\\]|\\.)*"|^\S+/.exec(words) ?? []
  return { verb: 'run', name: unquote(name), inputs: readInputs(words.slice(name.length).trim()) }
}

export function writeOrder(order: Order): string {
  if (order.verb !== 'run') {
    const text = order.verb === 'answer' && order.text
    return ['/workflow', order.verb, order.id, text].filter(Boolean).join(' ')
  }
  const inputs = Object.entries(order.inputs).map(
    ([key, value]) => `${key}=${JSON.stringify(value)}`,
  )
  const name = /^[\w.-]+$/.test(order.name) ? order.name : JSON.stringify(order.name)
  return ['/workflow run', name, ...inputs].join(' ')
}

/** A value goes on to the next `key=`, unless it is in quotes. Phones curl those. */
function readInputs(text: string): Record<string, string> {
  const pair =
    /\s*([\w.-]{1,64})=(?:("(?:[^"\\]|\\.)*"|“[^”]*”|'[^']*'|‘[^’]*’)(?=\s+[\w.-]{1,64}=|$)|(.*?)(?=\s[\w.-]{1,64}=|$))/sy
  const inputs = new Map<string, string>()
  for (let at = 0; at < text.length; at = pair.lastIndex) {
    const [, key, quoted, plain = ''] = pair.exec(text) ?? []
    if (!key)
      throw new Refusal(
        'invalid',
        `Write each input as key=value, and not as “${oneLine(text.slice(at), 60)}”.`,
      )
    if (inputs.has(key)) throw new Refusal('invalid', `The input ${key} is given twice.`)
    if (inputs.size === MAX_INPUTS)
      throw new Refusal('too_many', `A workflow takes ${MAX_INPUTS} inputs at most.`)
    inputs.set(key, quoted ? unquote(quoted) : plain.trim())
  }
  return Object.fromEntries(inputs)
}

function unquote(text: string): string {
  if (!/^["“'‘]/.test(text)) return text
  try {
    return JSON.parse(text) as string
  } catch {
    return text.slice(1, -1)
  }
}
