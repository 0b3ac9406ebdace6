// From Cedar text to checked rules, each of which knows its line.
import { readFileSync } from 'node:fs'
import type { DetailedError, PolicyJson } from '@cedar-policy/cedar-wasm/web'
import { capabilities, type Capability, type Effect } from './contract.ts'
import { findMisfit } from './misfits.ts'
import type { Cedar } from './wasm.ts'

const MAX_CHARS = 256 * 1024
const MAX_RULES = 1000
// Cedar recurses into each bracket and operator, and does not survive running out of stack.
const MAX_DEPTH = 16
const MAX_OPERATORS = 200

const NOT_UTF8 = 'The file is not in UTF-8. Save it again with that encoding.'
const ANNOTATIONS = ['id', 'reason', 'ask', 'waives']

export class RuleError extends Error {
  constructor(
    readonly line: number,
    problem: string,
  ) {
    super(`Line ${line}: ${problem}`)
  }
}

export interface Rule {
  id: string
  line: number
  effect: Effect
  reason?: string
  /** The id of the bundled ask rule that does not apply where this one does. */
  waives?: string
  capabilities: readonly Capability[]
  /** Written as a `permit`, because Cedar names no matching permit once a forbid matches. */
  asPermit: string
  conditions: PolicyJson['conditions']
}

interface Source {
  text: string
  /** The same with its strings and comments blanked out. */
  code: string
  line: number
  /** For want of an `@id`: `line-3`, and `line-3.2` for a second rule on that line. */
  name: string
}

export function readRules(cedar: Cedar, given: string, { knownValid = false } = {}): Rule[] {
  if (given.length > MAX_CHARS) throw new RuleError(1, 'The rules are longer than 256 KiB.')
  // As in UTF-16, where even a comment would hide what follows it.
  if (given.includes('\0')) throw new RuleError(1, NOT_UTF8)
  const sources = split(given.replace(/\r\n?/g, '\n').toWellFormed().normalize())
  const extra = sources[MAX_RULES]
  if (extra) throw new RuleError(extra.line, `There are more than ${MAX_RULES} rules.`)
  const rules = sources.map((source) => readRule(cedar, source))
  if (!knownValid) validate(cedar, sources)
  return rules
}

function split(text: string): Source[] {
  const code = text.replace(/"(?:[^"\\]|\\[^])*"?|\/\/[^\n]*/g, (found) =>
    (found.startsWith('"') ? '"' : '').padEnd(found.length),
  )
  let line = 1
  let counted = 0
  let onLine = 0
  return Array.from(code.matchAll(/\S[^;]*;?/g), ({ 0: found, index }) => {
    const passed = countLines(text.slice(counted, index))
    line += passed
    onLine = passed ? 1 : onLine + 1
    counted = index
    const name = onLine > 1 ? `line-${line}.${onLine}` : `line-${line}`
    return { text: text.slice(index, index + found.length), code: found, line, name }
  })
}

function readRule(cedar: Cedar, source: Source): Rule {
  const { text, code, line } = source
  checkSize(source)
  checkCharacters(source)
  const parsed = cedar.policyToJson(text)
  if (parsed.type === 'failure') throw located(source, parsed.errors[0])
  const { effect, action, conditions, annotations = {} } = parsed.json

  const stray = Object.keys(annotations).find((name) => !ANNOTATIONS.includes(name))
  if (stray) throw new RuleError(line, `@${stray} is not one of @${ANNOTATIONS.join(', @')}.`)
  const asks = 'ask' in annotations
  if (asks && effect === 'permit') throw new RuleError(line, '@ask belongs on a forbid.')
  if (annotations.ask) throw new RuleError(line, '@ask takes no text. Give that in @reason.')
  if ('waives' in annotations && effect === 'forbid') {
    throw new RuleError(line, '@waives belongs on a permit.')
  }

  const scope = JSON.stringify(action)
  const concerned = capabilities.filter(
    (name) => action.op === 'All' || scope.includes(`"${name}"`),
  )
  const misfit = findMisfit(text, code, concerned)
  if (misfit) throw errorAt(source, misfit.index, misfit.problem)

  const keyword = code.search(/\b(permit|forbid)\b/)
  return {
    id: annotations.id || source.name,
    line,
    effect: effect === 'permit' ? 'allow' : asks ? 'ask' : 'deny',
    reason: annotations.reason || undefined,
    waives: annotations.waives,
    capabilities: concerned,
    asPermit: `${text.slice(0, keyword)}permit${text.slice(keyword + effect.length)}`,
    conditions,
  }
}

function checkSize({ code, line }: Source): void {
  let depth = 0
  for (const [bracket] of code.matchAll(/[()[\]{}]/g)) {
    depth += '([{'.includes(bracket) ? 1 : -1
    if (depth > MAX_DEPTH) throw new RuleError(line, `Brackets nest more than ${MAX_DEPTH} deep.`)
  }
  if ((code.match(/&&|\|\||[-+*.[]|\b(if|when|unless)\b/g)?.length ?? 0) > MAX_OPERATORS) {
    throw new RuleError(line, `This rule has over ${MAX_OPERATORS} operators. Split it in two.`)
  }
}

function checkCharacters(source: Source): void {
  // A name that has lost a letter would never match.
  const lost = source.text.indexOf('\uFFFD')
  if (lost >= 0) throw errorAt(source, lost, NOT_UTF8)
  const curly = source.code.search(/[“”„‘’']/)
  if (curly >= 0) throw errorAt(source, curly, 'Text goes between straight double quotes: "…".')
}

function validate(cedar: Cedar, sources: Source[]): void {
  if (!sources.length) return
  const answer = cedar.validate({
    schema: readFileSync(new URL('rules/schema.cedarschema', import.meta.url), 'utf8'),
    policies: { staticPolicies: Object.fromEntries(sources.map(({ text }, at) => [at, text])) },
    validationSettings: { mode: 'strict' },
  })
  if (answer.type === 'failure') throw new RuleError(1, answer.errors[0]?.message ?? '')
  const impossible = answer.validationWarnings.filter(({ error }) =>
    error.message.includes('policy is impossible'),
  )
  const problems = answer.validationErrors.length ? answer.validationErrors : impossible
  const [first] = problems.toSorted((one, other) => +one.policyId - +other.policyId)
  const source = first && sources[+first.policyId]
  if (source) throw located(source, first.error)
}

function located(source: Source, error: DetailedError | undefined): RuleError {
  const [place] = error?.sourceLocations ?? []
  // Cedar counts in bytes.
  const before = Buffer.from(source.text).toString('utf8', 0, place?.start ?? 0)
  const problem = [error?.message, place?.label, error?.help]
    .filter(Boolean)
    .join('; ')
    .replace(/for policy `\d+`, |failed to parse policy from string: /g, '')
  return errorAt(source, before.length, problem)
}

function errorAt({ text, line }: Source, index: number, problem: string): RuleError {
  return new RuleError(line + countLines(text.slice(0, index)), problem)
}

function countLines(text: string): number {
  return text.split('\n').length - 1
}
