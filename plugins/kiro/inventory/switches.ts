// Owners' switches are kept here and not in the hook's file, where the agent could flip them, and
// where each flip would be a change to the project that needs approving.
import type { Host, Workspace } from '../../../gateway/api.ts'
import { tablesOf, usedTables } from '../tables.ts'
import type { Hook } from './hook-files.ts'

export function isOn(host: Host, { id }: Workspace, hook: Hook): boolean {
  if (hook.problem) return false
  const sql = 'SELECT enabled FROM hookSwitches WHERE workspace = ? AND hook = ?'
  const stored = usedTables(host)?.get<{ enabled: number }>(sql, id, hook.id)
  return stored ? stored.enabled === 1 : hook.enabled
}

export function setSwitch(host: Host, { id }: Workspace, hook: Hook, enabled: boolean): void {
  tablesOf(host).run('REPLACE INTO hookSwitches VALUES (?, ?, ?)', id, hook.id, Number(enabled))
}
