// One server's entry, as Kiro wants it. Keys that Postern does not know stay as they are.
import { z } from 'zod'
import { asText, Refusal, type Params } from '../../../gateway/api.ts'
import { without } from '../global/servers.ts'
import { MCP_GATEWAY } from '../mcp-gateway.ts'

/** What other clients call `url`. */
export const URL_KEYS = ['url', 'serverUrl', 'httpUrl']
const RESERVED = ['postern', MCP_GATEWAY]
const NAME_CHARS = 64

const text = z.union([z.string(), z.number(), z.boolean()], 'expected text').transform(String)
const schema = z.looseObject({
  command: z.string().optional(),
  args: z.array(text).optional(),
  env: z.record(z.string(), text).optional(),
  url: z.url({ protocol: /^https?$/, error: 'expected an http or https address' }).optional(),
  headers: z.record(z.string(), text).optional(),
  oauth: z.looseObject({ clientId: text.optional(), clientSecret: text.optional() }).optional(),
  disabled: z.union([z.boolean(), z.stringbool()], 'expected true or false').optional(),
  timeout: z.coerce.number('expected milliseconds').optional(),
})

export function readEntry(name: string, given: Params): Params {
  const refusal = (why: string): Refusal => new Refusal('invalid', `The server ${name} ${why}.`)
  const url = URL_KEYS.map((key) => given[key]).find(Boolean)
  const filled = Object.entries({ ...without(given, URL_KEYS), url, ...commandOf(given) }).filter(
    ([, value]) => value != null,
  )
  const { data, error } = schema.safeParse(Object.fromEntries(filled))
  if (!data) {
    const [issue] = error.issues
    const cause = issue?.message.replace(/^Invalid input: /, '')
    throw refusal(`has a wrong "${issue?.path.join('.')}": ${cause}`)
  }
  if (!data.command && !data.url) throw refusal('needs a "command" or a "url"')
  if (data.command && data.url) throw refusal('can have a "command" or a "url", but not both')
  return data
}

/** The name begins those of the server's tools, and stands in policy's `server/tool`. */
export function readName(given: string): string {
  const words = given
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .match(/[A-Za-z0-9][\w.-]*/g)
  const name = words?.join('-').slice(0, NAME_CHARS)
  if (!name) throw new Refusal('invalid', 'Give the server a name, in Latin letters or digits.')
  if (RESERVED.includes(name)) throw new Refusal('invalid', `The name ${name} is Postern’s own.`)
  return name
}

/** Kiro starts no shell, so a whole command line has to be taken apart. */
function commandOf({ command, args = [] }: Params): Params {
  if (!Array.isArray(args)) return {}
  const line = asText(command)?.trim()
  // A path may hold spaces.
  const isPath = line?.startsWith('/') && (args.length || !/ [-/]/.test(line))
  const words = line && !isPath ? wordsOf(line) : [line ?? command].flat()
  const [first, ...rest] = [...words, ...(args as unknown[])]
  return { command: first || undefined, ...(rest.length && { args: rest }) }
}

function wordsOf(line: string): string[] {
  const words = line.match(/("[^"]*"|'[^']*'|\S)+/g) ?? []
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}
