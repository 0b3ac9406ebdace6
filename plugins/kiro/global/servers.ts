// The servers that every chat gets, and what becomes of a chat's mcp.json with them.
import { asObject, isObject, type Params, type Workspace } from '../../../gateway/api.ts'
import type { Context } from '../context.ts'
import { tryJson } from '../json.ts'
import { MCP_GATEWAY, mcpGateway } from '../mcp-gateway.ts'
import { storedServers } from './store.ts'

/** The longest that Kiro waits for a connection, and so for a sign-in. By default it is a minute. */
export const SIGN_IN_MS = 600_000

export interface GlobalServer {
  /** `edited` is one of the user's own file, as an owner has changed it here. */
  source: 'added' | 'own' | 'edited' | 'sandbox'
  entry: Params
}

export interface GlobalServers {
  servers: Map<string, GlobalServer>
  /** The other keys of the user's file, such as `powers`. */
  rest: Params
  /** Why that file is left out. */
  problem?: string
}

export function globalServers({ host, settings }: Context, ownText: string): GlobalServers {
  const { value = {}, problem } = tryJson('~/.kiro/settings/mcp.json', ownText)
  const { mcpServers, ...rest } = value
  const servers = new Map<string, GlobalServer>()
  for (const [name, entry] of Object.entries(asObject(mcpServers))) {
    if (isObject(entry)) servers.set(name, { source: 'own', entry })
  }
  const gateway = mcpGateway(settings)
  if (gateway) servers.set(MCP_GATEWAY, { source: 'sandbox', entry: gateway })
  for (const { name, entry, disabled } of storedServers(host)) {
    if (entry) servers.set(name, { source: servers.has(name) ? 'edited' : 'added', entry })
    const server = servers.get(name)
    if (server && disabled !== undefined) server.entry = { ...server.entry, disabled }
  }
  return { servers, rest, problem }
}

/** Policy alone approves calls, and no chat waits for a server. */
export function entriesFor(
  { host }: Context,
  workspace: Workspace,
  { servers }: GlobalServers,
): Params {
  const takesSignIns = workspace === host.agents.checks
  return Object.fromEntries(
    [...servers].map(([name, { entry }]) => {
      const patience = takesSignIns && entry.url ? { timeout: SIGN_IN_MS } : {}
      const kept = without(entry, ['autoApprove', 'alwaysAllow', 'waitForReady'])
      return [name, { ...kept, ...patience }]
    }),
  )
}

export function without(object: Params, keys: string[]): Params {
  const dropped = new Set(keys)
  return Object.fromEntries(Object.entries(object).filter(([key]) => !dropped.has(key)))
}
