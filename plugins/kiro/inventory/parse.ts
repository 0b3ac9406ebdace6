// Reads JSON and front matter, and names the place where either goes wrong.
import { parseDocument } from 'yaml'
import { isObject, messageOf, type Params } from '../../../gateway/api.ts'
import { positionIn, tryJson } from '../json.ts'
import { MAX_BYTES, type KiroFile } from './files.ts'

export const TOO_LARGE = `It is over ${MAX_BYTES / 1000} kB.`
const FRONT_MATTER_CHARS = 20_000

export interface Parsed {
  fields: Params
  problem?: string
}

export function parseJson({ text, isCut }: KiroFile): Parsed {
  const { value = {}, problem } = isCut ? { problem: TOO_LARGE } : tryJson('It', text)
  return { fields: value, problem }
}

export function parseFrontMatter({ text }: KiroFile): Parsed {
  try {
    return { fields: readFrontMatter(text) }
  } catch (error) {
    return { fields: {}, problem: messageOf(error) }
  }
}

function readFrontMatter(text: string): Params {
  const fault = (offset: number, cause: string): Error =>
    new Error(`Its front matter cannot be read at ${positionIn(text, offset)}: ${cause}.`)
  const start = /^---[ \t]*\n/.exec(text)?.[0].length
  if (!start) return {}
  const length = text.slice(start).search(/^---[ \t]*$/m)
  if (length < 0) throw fault(0, 'it has no closing ---')
  if (length > FRONT_MATTER_CHARS)
    throw fault(0, `it is over ${FRONT_MATTER_CHARS} characters long`)
  const document = parseDocument(text.slice(start, start + length), { prettyErrors: false })
  const [first] = document.errors
  if (first) throw fault(start + first.pos[0], first.message)
  const fields: unknown = document.toJS() ?? {}
  if (!isObject(fields)) throw fault(start, 'keys with values are expected')
  // An alias can make a value contain itself.
  return JSON.parse(JSON.stringify(fields)) as Params
}
