// All of MCP that is loaded before it is used.
import { asText, type Asking, type Command, type Params, type Peer } from '../../../gateway/api.ts'
import type { Feature } from '../feature.ts'
import type { Kiro } from '../kiro.ts'
import { heardFrom } from './heard.ts'

export function mcpServers(kiro: Kiro): Feature {
  async function keepSecret(peer: Peer, method: string, params: Params): Promise<Asking> {
    const { answerSecret } = await import('./secrets.ts')
    const result = answerSecret(kiro.host, peer, method, params)
    return { reply: () => result }
  }

  return {
    capabilities: () => ({ openExternalUrl: true, secretStorage: true }),
    hear(peer, method, params) {
      // A workflow's steps have sessions of their own.
      const ours = peer.sessionId() ?? params.sessionId
      if (method === '_kiro/mcp/status' && (params.sessionId ?? ours) === ours) {
        heardFrom(peer).note(params)
      }
    },
    ask(peer, method, params) {
      if (/^_kiro\/secret\/(get|store|delete)$/.test(method))
        return keepSecret(peer, method, params)
      const takeUrl = method === '_kiro/openExternalUrl' && heardFrom(peer).takeUrl
      if (!takeUrl) return undefined
      takeUrl(asText(params.url) ?? '')
      return { reply: () => ({ success: true }) }
    },
  }
}

export function mcpCommand(kiro: Kiro): Command {
  return {
    name: 'mcp',
    usage: '[reconnect | signin | signout] [server]',
    summary: 'Show Kiro’s MCP servers, reconnect one or sign in to it',
    run: async (call) => (await import('./command.ts')).runMcp(kiro, call),
  }
}
