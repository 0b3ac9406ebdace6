import { existsSync, readFileSync } from 'node:fs'
import { closest, distance } from 'fastest-levenshtein'
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser'
import type { z } from 'zod'
import { isObject, isTooDeep } from '../agent/json.ts'
import { messageOf, Refusal } from '../errors.ts'

export type Values = Record<string, unknown>

/** The core's settings (no name) or one plugin's. */
export interface Section {
  name?: string
  settings: z.ZodObject
  /** Variables that keep a well-known name, by key. */
  variables?: Record<string, string | undefined>
  /** It stands for a plugin that could not be loaded, whose name and keys cannot be known. */
  unknown?: boolean
}

/** Read before any schema is: they say where the settings are, or belong to a child process. */
const OTHER_VARIABLES = ['POSTERN_HOME', 'POSTERN_WORKSPACE']

export function isSet(value: string | undefined): boolean {
  return tidy(value) !== undefined
}

export function variableOf(section: Section, key: string): string {
  const words = [section.name, key.replace(/[A-Z]/g, '_$&')].filter(Boolean).join('_')
  return section.variables?.[key] ?? `POSTERN_${words.replaceAll('-', '_').toUpperCase()}`
}

export function readConfigText(file: string): string {
  try {
    return existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : ''
  } catch (error) {
    throw new Refusal('invalid', `${file} cannot be read (${messageOf(error)}).`)
  }
}

/** People write this file, so it may have comments and trailing commas. No error quotes from it. */
export function readConfigFile(file: string, text = readConfigText(file)): Values {
  const errors: ParseError[] = []
  const tooDeep = new Refusal('invalid', `${file} is nested too deeply.`)
  let values: unknown
  try {
    values = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {}
  } catch {
    throw tooDeep
  }
  if (isTooDeep(values)) throw tooDeep
  const [first] = errors
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length
    const cause = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase()
    throw new Refusal('invalid', `${file} cannot be read as JSON: ${cause} in line ${line}.`)
  }
  if (!isObject(values)) throw new Refusal('invalid', `${file} must hold one JSON object.`)
  return values
}

/** One section's settings: the file's values under the environment's, checked by its schema. */
export function readSection(section: Section, file: Values, env: NodeJS.ProcessEnv): Values {
  const stored = section.name ? (file[section.name] ?? {}) : file
  if (!isObject(stored)) {
    throw new Refusal('invalid', `"${section.name}" in config.json must be an object.`)
  }
  const values: Values = {}
  for (const [key, schema] of Object.entries<z.ZodType>(section.settings.shape)) {
    const variable = variableOf(section, key)
    const fromEnv = tidy(env[variable])
    const result = parseValue(schema, fromEnv ?? tidy(stored[key]))
    if (!result.success) {
      const source = fromEnv === undefined ? `"${pathOf(section, key)}" in config.json` : variable
      throw new Refusal(
        'invalid',
        `${source} is wrong: ${describe(result.error, fromEnv ?? stored[key])}.`,
      )
    }
    values[key] = result.data
  }
  return values
}

/**
 * Refuses unknown keys and misspelt variables. Returns a warning for each variable that resembles
 * no setting: the environment is shared, and other programs put names there too.
 */
export function checkNames(sections: Section[], file: Values, env: NodeJS.ProcessEnv): string[] {
  const keys = sections.flatMap((section) => keysOf(section).map((key) => pathOf(section, key)))
  const plugins = sections.flatMap(({ name, unknown }) => (name && !unknown ? name : []))
  const hasUnknown = sections.some(({ unknown }) => unknown)
  for (const [name, value] of Object.entries(file)) {
    const nested = plugins.includes(name)
    if (hasUnknown && !nested && isObject(value)) continue
    const given = nested ? Object.keys(value ?? {}).map((key) => `${name}.${key}`) : [name]
    for (const key of given) {
      if (keys.includes(key) && (nested || !key.includes('.'))) continue
      const nearest = closest(key, [...keys, ...plugins])
      const hint = nearest === key ? 'Nest it under its plugin.' : `Did you mean "${nearest}"?`
      throw new Refusal('invalid', `config.json has an unknown key "${key}". ${hint}`)
    }
  }

  const variables = sections
    .flatMap((section) => keysOf(section).map((key) => variableOf(section, key)))
    .concat(OTHER_VARIABLES)
  const unknown = Object.keys(env).filter(
    (name) => name.startsWith('POSTERN_') && !variables.includes(name),
  )
  return unknown.map((name) => {
    const nearest = closest(name, variables)
    const message = `${name} is not a setting. Did you mean ${nearest}?`
    if (distance(name, nearest) <= 2) throw new Refusal('invalid', message)
    return message
  })
}

/** A variable is always text, and people quote numbers in files too: take the reading that fits. */
function parseValue(schema: z.ZodType, value: unknown): z.ZodSafeParseResult<unknown> {
  const asGiven = schema.safeParse(value)
  if (asGiven.success || typeof value !== 'string') return asGiven
  const [issue] = asGiven.error.issues
  if (issue?.code !== 'invalid_type') return asGiven
  if (issue.expected === 'array') {
    return schema.safeParse(value.split(',').flatMap((entry) => entry.trim() || []))
  }
  if (issue.expected === 'record') {
    try {
      return schema.safeParse(tidy(JSON.parse(value)))
    } catch {
      return asGiven
    }
  }
  if (issue.expected === 'boolean' && /^(true|false|1|0)$/i.test(value)) {
    return schema.safeParse(/^(true|1)$/i.test(value))
  }
  return issue.expected === 'number' && /^-?[\d.]+$/.test(value)
    ? schema.safeParse(Number(value))
    : asGiven
}

function tidy(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(tidy)
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, tidy(each)]))
  }
  return typeof value === 'string' ? value.trim() || undefined : (value ?? undefined)
}

function describe(error: z.ZodError, given: unknown): string {
  const [issue] = error.issues
  if (issue?.code === 'invalid_value' && typeof given === 'string') {
    const values = issue.values.map(String)
    return `expected one of ${values.join(', ')}; the nearest is ${closest(given.toLowerCase(), values)}`
  }
  const path = issue?.path.map((at) => (typeof at === 'number' ? `entry ${at + 1}` : String(at)))
  return [...(path ?? []), issue?.message.replace(/^Invalid input: /, '')].join(': ')
}

function keysOf(section: Section): string[] {
  return Object.keys(section.settings.shape)
}

function pathOf(section: Section, key: string): string {
  return section.name ? `${section.name}.${key}` : key
}
