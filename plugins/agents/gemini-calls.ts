// Gemini CLI sends no arguments. It builds each call's id from the tool's name, and its title from
// the arguments, so they are read back from those.
import {
  asObject,
  asObjects,
  asText,
  unclear,
  withAct,
  type Asking,
  type Params,
} from '../../gateway/api.ts'

/** A call as plain ACP would have it. */
export function withInput(call: Params): Params {
  return call.rawInput ? call : { ...call, ...readCall(call) }
}

export function askPermission(
  params: Params,
  plain: (params: Params) => Asking | undefined,
): Asking | undefined {
  const call = asObject(params.toolCall)
  const asking = plain({ ...params, toolCall: withInput(call) })
  if (!asking?.question) return asking
  const mcp = asObject(asObject(asObject(call._meta)['gemini-cli']).mcp)
  const [server, tool] = [asText(mcp.server_name), asText(mcp.tool_name)]
  if (server && tool) {
    // The title is all that there is of its arguments.
    const question = { ...asking.question, input: asText(call.title) }
    return { ...asking, question: withAct(question, { capability: 'mcp', server, tool }) }
  }
  if (asking.question.act?.capability !== 'other') return asking
  return { ...asking, question: withAct(asking.question, unclear(nameOf(call))) }
}

function nameOf({ toolCallId }: Params): string {
  return /^(.*?)__/.exec(asText(toolCallId) ?? '')?.[1] ?? 'tool'
}

function readCall(call: Params): Params | undefined {
  const title = asText(call.title) ?? ''
  switch (nameOf(call)) {
    case 'run_shell_command':
      return { content: undefined, rawInput: { command: title, ...readFolder(call) } }
    case 'list_directory':
      return isWhole(title) ? { kind: 'read', rawInput: { path: title } } : undefined
    case 'glob':
      return readSearch(title, 'read')
    case 'grep_search':
      return readSearch(title, 'search')
    case 'google_web_search':
      return { kind: 'fetch', rawInput: { query: /"(.*)"$/s.exec(title)?.[1] } }
    case 'web_fetch':
      return { rawInput: { url: /^Fetching content from: (.*)$/s.exec(title)?.[1] } }
    default:
      return undefined
  }
}

/** The model's description follows the folder, so a second `]` leaves its end in doubt. */
function readFolder({ content }: Params): Params {
  const details = asObjects(content)
    .map((block) => asText(asObject(block.content).text) ?? '')
    .join('')
    .replace(/ \[background\]$/, '')
  if (details.startsWith('[current working directory ')) return {}
  const directory = /^\[in ([^\]]*)\](?: \([^\]]*\))?$/.exec(details)?.[1]
  return directory ? { directory } : { details: details || 'unknown' }
}

/** `'pattern' in include within folder`. A pattern that holds those words makes it ambiguous. */
function readSearch(title: string, kind: string): Params | undefined {
  const [rest = '', path = '.', ...more] = title.split(' within ')
  const [pattern, include, ...others] = rest.split(/(?<=') in /)
  if (more.length || others.length || !isWhole(path) || path.includes("'")) return undefined
  const isAstray = kind === 'read' && /^'[/~]|\.\./.test(rest)
  return isAstray
    ? undefined
    : { kind, rawInput: { pattern, include, path: path.replace(/\/$/, '') } }
}

/** A long path is shortened with dots. */
function isWhole(path: string): boolean {
  return !path.includes('...')
}
