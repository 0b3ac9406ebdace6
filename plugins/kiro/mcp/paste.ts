// The servers in whatever was copied from a README or from another client's settings.
import { stripComments } from 'jsonc-parser'
import { asObject, asText, isObject, Refusal, type Params } from '../../../gateway/api.ts'
import { readJson } from '../json.ts'
import { readEntry, readName, URL_KEYS } from './entry.ts'

const PASTED = 'What you pasted'
const LISTS = ['mcpServers', 'servers', 'mcp', 'mcp.servers', 'context_servers']
const MAX_SERVERS = 200
const SMART_QUOTES = /[“”„‟«»]/g
const ODD_SPACES = /[\u00a0\u2000-\u200b\u202f\u2060\u3000\ufeff]/g

/** `name` is for a lone server, and stands in place of the one that the text gives it. */
export function readPasted(text: string, name?: string): Map<string, Params> {
  const found = serversIn(parse(text))
  if (!found.length) {
    throw new Refusal('invalid', `${PASTED} holds no server. One has a "command" or a "url".`)
  }
  if (found.length > MAX_SERVERS) {
    throw new Refusal('too_large', `Paste ${MAX_SERVERS} servers at most.`)
  }
  if (name && found.length > 1) {
    throw new Refusal('invalid', `${PASTED} holds several servers. Leave the name empty.`)
  }
  const servers = new Map<string, Params>()
  for (const [key, given] of found) {
    if (!isObject(given)) throw new Refusal('invalid', `The server ${key} must be a JSON object.`)
    const entry = readEntry(name || key || 'that you pasted', given)
    const chosen = readName(name || key || asText(given.name) || nameFor(entry))
    if (servers.has(chosen)) throw new Refusal('invalid', `Two servers are called ${chosen}.`)
    servers.set(chosen, entry)
  }
  return servers
}

function parse(text: string): Params {
  if (/^https?:\/\/\S+$/.test(text.trim())) return { url: text.trim() }
  // Blanked and not cut, so that an error's position is the one that the user sees.
  const bare = text
    .replace(/^\uFEFF/, '')
    .replace(/^[ \t]*```\w*/gm, (fence) => ' '.repeat(fence.length))
    .replace(ODD_SPACES, ' ')
    .trimEnd()
    .replace(/,$/, '')
  const mended = bare.replace(SMART_QUOTES, '"')
  const isFragment = stripComments(mended).trimStart().startsWith('"')
  try {
    return readJson(PASTED, bare, { isFragment })
  } catch {
    // Only now, since a value may hold such quotes on purpose.
    return readJson(PASTED, mended, { isFragment })
  }
}

function serversIn(value: Params): [name: string, entry: unknown][] {
  if (isEntry(value)) return [['', value]]
  const list = LISTS.map((key) => value[key]).find((each) => isObject(each) && !isEntry(each))
  if (list)
    return isObject(asObject(list).servers) ? serversIn(asObject(list)) : Object.entries(list)
  return Object.values(value).some(isEntry) ? Object.entries(value) : []
}

function isEntry(value: unknown): boolean {
  const entry = asObject(value)
  return Array.isArray(entry.command) || ['command', ...URL_KEYS].some((key) => asText(entry[key]))
}

/** Such as `acme` for the host `mcp.acme.example`, or `memory` for `npx -y @acme/server-memory`. */
function nameFor({ url, command, args }: Params): string {
  const host = URL.parse(asText(url) ?? '')?.hostname
  if (host) return /[a-z]$/.test(host) ? (host.split('.').at(-2) ?? host) : host
  const words = [command, args ?? []].flat().map(String)
  const named = words.find((word) => /^[\w@./:-]*(mcp|server)[\w@./:-]*$/.test(word))
  const parts = (named ?? String(command)).replace(/(?<=.)[@:][\w.-]*$|\.\w+$/, '').split('/')
  const telling = parts.map((part) => part.replace(/\b(mcp|server)\b-?|-(?=mcp|server)/g, ''))
  return telling.findLast(Boolean) ?? 'server'
}
