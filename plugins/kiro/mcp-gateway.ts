// The sandbox's MCP gateway, as one of Kiro's servers.
import type { Params } from '../../gateway/api.ts'
import type { Settings } from './settings.ts'

export const MCP_GATEWAY = 'postern-mcp-gateway'

/** As mcp.json has it. */
export function mcpGateway({
  mcpGatewayUrl: url,
  mcpTokenName: token,
}: Settings): Params | undefined {
  if (!url) return undefined
  return { url, headers: token ? { Authorization: `Bearer ${token}` } : {} }
}
