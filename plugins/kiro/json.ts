// JSON as Kiro reads it, which is with comments and trailing commas.
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser'
import { isObject, isTooDeep, Refusal, type Params } from '../../gateway/api.ts'
import { JSON_BYTES } from './print.ts'

/** No error quotes from the text, which may hold secrets. `name` begins the error's sentence. */
export function readJson(name: string, text: string, { isFragment = false } = {}): Params {
  const refusal = (why: string): Refusal => new Refusal('invalid', `${name} ${why}.`)
  if (Buffer.byteLength(text) > JSON_BYTES) throw refusal('is over 1 MiB')
  const bare = text.replace(/^\uFEFF/, '')
  const errors: ParseError[] = []
  let value: unknown
  try {
    const options = { allowTrailingComma: true, allowEmptyContent: true }
    value = parse(isFragment ? `{${bare}\n}` : bare, errors, options) ?? {}
  } catch {
    throw refusal('is nested too deeply')
  }
  const [first] = errors
  if (first) {
    const position = positionIn(bare, first.offset - Number(isFragment))
    const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&')
    throw refusal(`cannot be read as JSON: ${cause.toLowerCase()} at ${position}`)
  }
  if (!isObject(value)) throw refusal('must hold one JSON object')
  if (isTooDeep(value)) throw refusal('is nested too deeply')
  return value
}

/** For a file whose fault must not stop anything. */
export function tryJson(name: string, text = ''): { value?: Params; problem?: string } {
  try {
    return { value: readJson(name, text) }
  } catch (error) {
    if (error instanceof Refusal) return { problem: error.message }
    throw error
  }
}

export function positionIn(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/)
  return `line ${lines.length}, column ${(lines.at(-1) ?? '').length + 1}`
}
