// A request says what Kiro wants leave for, and the call's arguments say the rest. Both must agree.
import { resolve } from 'node:path'
import {
  asObject,
  asObjects,
  asText,
  readAct,
  unclear,
  type Act,
  type CallFacts,
  type Params,
} from '../../../gateway/api.ts'

/** The kind of each tool for which the announced one is missing or says too little. */
const KINDS = new Map<unknown, string>([
  ['read_file', 'read'],
  ['read_files', 'read'],
  ['list_directory', 'read'],
  ['file_search', 'read'],
  ['grep_search', 'search'],
  ['fs_write', 'edit'],
  ['fs_append', 'edit'],
  ['str_replace', 'edit'],
  ['delete_file', 'delete'],
])

/** `meta` is the request's. A call that was not announced has no input. */
export function actOf(meta: Params, call: CallFacts, folder: string): Act {
  const consent = asObject(meta.consent)
  const capability = asText(consent.capability)
  const resource = asText(consent.resource)
  const { input } = call
  const agreed = (wanted: Act['capability'], read: CallFacts): Act | undefined => {
    const act = readAct(read, folder)
    return act.capability === wanted ? act : undefined
  }

  function read(): Act | undefined {
    if (meta.mcpTool && capability !== 'mcp') return undefined
    switch (capability) {
      case 'shell': {
        // Only the arguments name the folder, so the request alone is not enough.
        const command = asText(input.command)?.trim()
        const isSame = [asText(meta.command), resource].every(
          (other) => other === undefined || other.trim() === command,
        )
        const action = input.action === 'start' ? undefined : input.action
        return isSame ? agreed('shell', { ...call, input: { ...input, action } }) : undefined
      }
      case 'fs_read':
      case 'fs_write': {
        const kind = KINDS.get(meta.toolId) ?? ('query' in input ? 'search' : call.kind)
        if (kind === 'search' && !Object.keys(input).length) return undefined
        const everywhere = 'query' in input && !input.path ? ['.'] : []
        const paths = [...call.paths, ...everywhere]
        const isNamed = paths.some(
          (path) => resolve(folder, path) === resolve(folder, resource ?? ''),
        )
        if (resource && !isNamed) paths.push(resource)
        return agreed(capability === 'fs_read' ? 'read' : 'write', { kind, input, paths })
      }
      case 'web_fetch': {
        // The resource is the host alone.
        const url = asText(input.url) ?? ''
        const isSame = resource === url || resource === URL.parse(url)?.hostname
        return isSame ? agreed('fetch', { ...call, kind: 'fetch' }) : undefined
      }
      case 'web_search':
        return input.url == null ? { capability: 'fetch' } : undefined
      case 'mcp':
        return readMcp(asObject(asObject(meta.mcpTool).identity), resource)
      case 'subagent':
        // The files that it is handed are read with no request of their own.
        return asObjects(input.contextFiles).length
          ? { capability: 'other', name: 'subagent with files' }
          : { capability: 'other', name: 'subagent' }
      // The user's own rule for several capabilities at once. Its name says nothing of the call.
      case 'all':
      case 'builtin':
      case 'filesystem':
        return undefined
      default:
        return capability ? { capability: 'other', name: capability } : undefined
    }
  }
  return read() ?? unclear(capability ?? asText(meta.toolId) ?? call.kind)
}

function readMcp({ serverName, toolName }: Params, resource = ''): Act | undefined {
  const parts = resource.split('/')
  const [server, tool] = serverName ? [asText(serverName), asText(toolName)] : parts
  const isSame = server && tool && resource === `${server}/${tool}`
  return isSame ? { capability: 'mcp', server, tool } : undefined
}
