// The sandbox's MCP gateway, as one of Kiro's servers.
import type { Params } from '../../gateway/api.ts'
import type { Settings } from './settings.ts'

export const MCP_GATEWAY = 'postern-mcp-gateway'

/** As mcp.json has it. */
export function mcpGateway({
  mcpGatewayUrl: url,
  mcpTokenName: token,
}: Settings): { url: string; headers: Record<string, string> } | undefined {
  if (!url) return undefined
  return { url, headers: token ? { Authorization: `Bearer ${token}` } : {} }
}

/** As ACP has it, for a Kiro whose mcp.json is the user's own. */
export function mcpServersOverAcp(settings: Settings): Params[] {
  const server = mcpGateway(settings)
  if (!server) return []
  const headers = Object.entries(server.headers).map(([name, value]) => ({ name, value }))
  return [{ type: 'http', name: MCP_GATEWAY, url: server.url, headers }]
}
