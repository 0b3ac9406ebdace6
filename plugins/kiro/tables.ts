import type { Host } from '../../gateway/api.ts'

const MIGRATIONS = [
  `CREATE TABLE servers (name TEXT PRIMARY KEY, entry TEXT, disabled INTEGER) STRICT;
  CREATE TABLE instructions (id INTEGER PRIMARY KEY CHECK (id = 1), text TEXT NOT NULL) STRICT;
  CREATE TABLE serverSecrets (key TEXT PRIMARY KEY, value TEXT NOT NULL, server TEXT) STRICT;
  CREATE TABLE hookSwitches (
    workspace TEXT NOT NULL, hook TEXT NOT NULL, enabled INTEGER NOT NULL, PRIMARY KEY (workspace, hook)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE knowledgeWorkspaces (workspace TEXT PRIMARY KEY) STRICT, WITHOUT ROWID`,
]

type Tables = ReturnType<Host['database']>

const opened = new WeakMap<Host, Tables>()

export function tablesOf(host: Host): Tables {
  return opened.getOrInsertComputed(host, () => host.database(MIGRATIONS))
}

/** For reading. They stay shut until something has been stored. */
export function usedTables(host: Host): Tables | undefined {
  return opened.has(host) || host.hasDatabase() ? tablesOf(host) : undefined
}
