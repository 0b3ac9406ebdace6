import type { Host } from '../../gateway/api.ts'

const MIGRATIONS = ['CREATE TABLE tools (name TEXT PRIMARY KEY, entry TEXT NOT NULL)']

export interface Install {
  version: string
  /** Its own, in the installer's folder. A Debian package has none. */
  folder?: string
  /** The paths of its commands. */
  programs: string[]
  /** Variables that they need, such as JAVA_HOME. */
  env: Record<string, string>
}

export interface Order {
  verb: 'install' | 'remove'
  wanted: string
  /** The very version to fetch again, for an install whose files have gone. */
  version?: string
}

export interface Entry {
  name: string
  wanted: string
  install?: Install
  /** Kept until it has succeeded, so that a restart takes it up again. */
  order?: Order
  failure?: { error: string; output: string }
  /** Whether it is turned on as a language server. */
  serves?: boolean
}

/** The tools, in the order in which each was last asked for. */
export class Store {
  private readonly db: ReturnType<Host['database']>

  constructor(host: Host) {
    this.db = host.database(MIGRATIONS)
  }

  all(): Entry[] {
    const rows = this.db.all<{ entry: string }>('SELECT entry FROM tools ORDER BY rowid')
    return rows.map(({ entry }) => JSON.parse(entry) as Entry)
  }

  get(name: string): Entry | undefined {
    return this.all().find((entry) => entry.name === name)
  }

  putLast(entry: Entry): void {
    this.db.run('INSERT OR REPLACE INTO tools VALUES (?, ?)', entry.name, JSON.stringify(entry))
  }

  change(name: string, changes: Partial<Entry>): void {
    const entry = JSON.stringify({ ...this.get(name), ...changes })
    this.db.run('UPDATE tools SET entry = ? WHERE name = ?', entry, name)
  }

  delete(name: string): void {
    this.db.run('DELETE FROM tools WHERE name = ?', name)
  }
}
