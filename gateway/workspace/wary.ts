import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import type { Database } from '../store/database.ts'

export const DIRECT_FOLDERS =
  "SELECT origin ->> 'source' AS source FROM workspaces WHERE origin ->> 'direct'"

/**
 * The folders that any chat has worked in directly. The database goes into backups, and the file
 * keeps what a restored one has not heard of.
 */
export class WaryFolders {
  private known?: Set<string>

  constructor(
    private readonly db: Database,
    private readonly file: string,
  ) {}

  all(): string[] {
    return [...(this.known ??= this.read())]
  }

  add(folder: string): void {
    appendFileSync(this.file, `${folder}\0`, { mode: 0o600, flush: true })
    this.db.run('INSERT OR IGNORE INTO wary VALUES (?)', folder)
    this.known = undefined
  }

  private read(): Set<string> {
    const rows = this.db.all<{ source: string }>(`SELECT source FROM wary UNION ${DIRECT_FOLDERS}`)
    const listed = existsSync(this.file) ? readFileSync(this.file, 'utf8').split('\0') : []
    return new Set([...rows.map(({ source }) => source), ...listed.filter(Boolean)])
  }
}
