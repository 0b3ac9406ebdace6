import type { Host, Params, Peer, Workspace } from '../../../gateway/api.ts'
import type { Context } from '../context.ts'
import type { Feature } from '../feature.ts'
import { tablesOf, usedTables } from '../tables.ts'

const SETTINGS = { knowledge: { enabled: true } }
/** The processes that were started with Kiro's tool for knowledge bases. */
export const searching = new WeakSet<Peer>()

/** Kept here and not in the chat's home, where a command could give the agent that tool. */
export function allowSearching(host: Host, { id }: Workspace): void {
  tablesOf(host).run('REPLACE INTO knowledgeWorkspaces VALUES (?)', id)
}

/** Nothing shows that the tool asks before it searches, so only a chat that has a base gets it. */
export function knowledgeFeature(context: Context): Feature {
  return {
    capabilities(peer): Params {
      const sql = 'SELECT 1 FROM knowledgeWorkspaces WHERE workspace = ?'
      if (!usedTables(context.host)?.get(sql, peer.workspace.id)) return {}
      searching.add(peer)
      return { knowledge: true }
    },
    settings: (peer): Params => (searching.has(peer) ? SETTINGS : {}),
  }
}
