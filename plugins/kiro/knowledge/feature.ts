import { join } from 'node:path'
import { shell, type Params, type Workspace } from '../../../gateway/api.ts'
import type { Feature } from '../feature.ts'
import { kiroHome } from '../folders.ts'

const SETTINGS = { knowledge: { enabled: true } }
/** Where Kiro was last started with its tool for knowledge bases. */
export const searching = new WeakSet<Workspace>()

/** A file that says that an owner has added a knowledge base here. */
export function markerOf(workspace: Workspace): string {
  return join(kiroHome(workspace), 'postern-knowledge')
}

/** Nothing shows that the tool asks before it searches, so only a chat that has a base gets it. */
export const knowledgeFeature: Feature = {
  async prepare(workspace) {
    searching.delete(workspace)
    const { code } = await workspace.run(shell('[ -e "$1" ]', markerOf(workspace)))
    if (code === 0) searching.add(workspace)
  },
  capabilities: ({ workspace }): Params => (searching.has(workspace) ? { knowledge: true } : {}),
  settings: ({ workspace }): Params => (searching.has(workspace) ? SETTINGS : {}),
}
