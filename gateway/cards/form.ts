// A form, in the flat JSON Schema that MCP servers use, as one card for each field.
import { z } from 'zod'
import type { Params } from '../agent/contract.ts'
import { asNumber, asObject, asObjects, asText } from '../agent/json.ts'
import type { Answer, Choice, Question } from '../chat/events.ts'

const MAX_FIELDS = 20
const DECLINE: Choice = { id: 'decline', label: 'Decline the form' }
const SKIP: Choice = { id: 'skip', label: 'Skip' }
const FORMATS: Record<string, z.ZodType | undefined> = {
  email: z.email(),
  uri: z.url(),
  date: z.iso.date(),
  'date-time': z.iso.datetime({ offset: true }),
}

export type FormResult = { action: 'accept'; content: Params } | { action: 'decline' | 'cancel' }
type Ask = (question: Question) => Promise<Answer | undefined>

interface Option {
  value: unknown
  label: string
}

export async function fillForm(ask: Ask, message: string, schema: Params): Promise<FormResult> {
  const fields = Object.entries(asObject(schema.properties))
  if (fields.length > MAX_FIELDS) return { action: 'decline' }
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : []
  if (!fields.length) {
    const answer = await ask({
      kind: 'choice',
      title: message,
      choices: [{ id: 'accept', label: 'Accept' }, DECLINE],
    })
    return answer?.choice === 'accept' ? { action: 'accept', content: {} } : ended(answer)
  }

  const content: [string, unknown][] = []
  for (const [position, [name, given]] of fields.entries()) {
    const field = asObject(given)
    const options = optionsOf(field)
    const buttons = field.type === 'array' ? [] : options
    const choices = [
      ...buttons.map(({ label }, index) => ({ id: String(index), label })),
      ...(required.includes(name) ? [] : [SKIP]),
      DECLINE,
    ]
    const title = `${asText(field.title) ?? name} (${position + 1} of ${fields.length})`
    const several =
      field.type === 'array' &&
      `Any of these, with commas between: ${options.map(({ label }) => label).join(', ')}`
    for (let fault = ''; ;) {
      const text = [fault, message, asText(field.description), several].filter(Boolean).join('\n')
      const answer = await ask({ kind: 'choice', title, text, choices, typed: !buttons.length })
      if (!answer || answer.choice === DECLINE.id) return ended(answer)
      if (answer.choice === SKIP.id) break
      const picked = buttons[Number(answer.choice)]
      const read = picked ? { data: picked.value } : readValue(field, options, answer.text ?? '')
      if ('data' in read) {
        content.push([name, read.data])
        break
      }
      fault = `That does not fit: ${read.fault}.`
    }
  }
  return { action: 'accept', content: Object.fromEntries(content) }
}

function ended(answer: Answer | undefined): FormResult {
  return { action: answer ? 'decline' : 'cancel' }
}

function optionsOf(field: Params): Option[] {
  if (field.type === 'boolean') {
    return [
      { value: true, label: 'Yes' },
      { value: false, label: 'No' },
    ]
  }
  const {
    enum: values,
    enumNames: names,
    oneOf,
    anyOf,
  } = field.type === 'array' ? asObject(field.items) : field
  if (Array.isArray(values)) {
    return values.map((value: unknown, index) => ({
      value,
      label: String(Array.isArray(names) ? (names[index] ?? value) : value),
    }))
  }
  return asObjects(oneOf ?? anyOf).map((each) => ({
    value: each.const,
    label: asText(each.title) ?? String(each.const),
  }))
}

function readValue(
  field: Params,
  options: Option[],
  text: string,
): { data: unknown } | { fault: string } {
  if (field.type === 'array') {
    const named = (word: string): Option | undefined =>
      options.find(({ label }) => label.toLowerCase() === word.trim().toLowerCase())
    const picked = text.split(',').map(named)
    return picked.includes(undefined)
      ? { fault: 'not all of those are on the list' }
      : { data: picked.map((each) => each?.value) }
  }
  const isNumber = field.type === 'number' || field.type === 'integer'
  const [least, most] = isNumber
    ? [field.minimum, field.maximum]
    : [field.minLength, field.maxLength]
  const base = isNumber ? (field.type === 'integer' ? z.int() : z.number()) : z.string()
  const bounded = base.min(asNumber(least) ?? -Infinity).max(asNumber(most) ?? Infinity)
  const value = isNumber ? Number(text) : text
  const error =
    bounded.safeParse(value).error ?? FORMATS[asText(field.format) ?? '']?.safeParse(value).error
  const fault = error?.issues[0]?.message
    .replace(/^Invalid input: |, received NaN$/g, '')
    .toLowerCase()
  return fault ? { fault } : { data: value }
}
