// Owners' switches are kept here and not in the hook's file, where the agent could flip them, and
// where each flip would be a change to the project that needs approving.
import type { Host, Workspace } from '../../../gateway/api.ts'
import type { Hook } from './hook-files.ts'

const MIGRATIONS = [
  `CREATE TABLE hook_switches (
    workspace TEXT NOT NULL, hook TEXT NOT NULL, enabled INTEGER NOT NULL, PRIMARY KEY (workspace, hook)
  ) STRICT, WITHOUT ROWID`,
]

type Database = ReturnType<Host['database']>
const opened = new WeakMap<Host, Database>()

function databaseOf(host: Host): Database {
  return opened.getOrInsertComputed(host, () => host.database(MIGRATIONS))
}

export function isOn(host: Host, { id }: Workspace, hook: Hook): boolean {
  if (hook.problem) return false
  const sql = 'SELECT enabled FROM hook_switches WHERE workspace = ? AND hook = ?'
  const stored = databaseOf(host).get<{ enabled: number }>(sql, id, hook.id)
  return stored ? stored.enabled === 1 : hook.enabled
}

export function setSwitch(host: Host, { id }: Workspace, hook: Hook, enabled: boolean): void {
  databaseOf(host).run('REPLACE INTO hook_switches VALUES (?, ?, ?)', id, hook.id, Number(enabled))
}
