// Reads JSON and front matter, and names the place where either goes wrong.
import { getNodeValue, parseTree, printParseErrorCode, type ParseError } from 'jsonc-parser'
import { parseDocument } from 'yaml'
import { isObject, messageOf, type Params } from '../../../gateway/api.ts'
import { MAX_BYTES, type KiroFile } from './files.ts'

export const TOO_LARGE = `It is over ${MAX_BYTES / 1000} kB.`
const FRONT_MATTER_CHARS = 20_000

export interface Parsed {
  fields: Params
  problem?: string
}

export function parseJson({ text, isCut }: KiroFile): Parsed {
  return tolerantly(() => {
    if (isCut) throw new Error(TOO_LARGE)
    const errors: ParseError[] = []
    const tree = parseTree(text, errors, { allowTrailingComma: true })
    const [first] = errors
    if (first) {
      const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&')
      throw errorAt(text, first.offset, cause.toLowerCase())
    }
    if (tree?.type !== 'object') throw errorAt(text, tree?.offset ?? 0, 'an object is expected')
    return getNodeValue(tree) as Params
  })
}

export function parseFrontMatter({ text }: KiroFile): Parsed {
  return tolerantly(() => {
    const start = /^---[ \t]*\n/.exec(text)?.[0].length
    if (!start) return {}
    const length = text.slice(start).search(/^---[ \t]*$/m)
    if (length < 0) throw errorAt(text, 0, 'the front matter has no closing ---')
    if (length > FRONT_MATTER_CHARS)
      throw errorAt(text, 0, `the front matter is over ${FRONT_MATTER_CHARS} characters long`)
    const document = parseDocument(text.slice(start, start + length), { prettyErrors: false })
    const [first] = document.errors
    if (first) throw errorAt(text, start + first.pos[0], first.message)
    const fields: unknown = document.toJS() ?? {}
    if (!isObject(fields)) throw errorAt(text, start, 'keys with values are expected')
    // An alias can make a value contain itself.
    return JSON.parse(JSON.stringify(fields)) as Params
  })
}

function tolerantly(read: () => Params): Parsed {
  try {
    return { fields: read() }
  } catch (error) {
    return { fields: {}, problem: messageOf(error) }
  }
}

function errorAt(text: string, offset: number, cause: string): Error {
  const lines = text.slice(0, offset).split('\n')
  return new Error(`Line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${cause}.`)
}
