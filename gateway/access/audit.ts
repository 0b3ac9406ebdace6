import type { Author } from '../chat/events.ts'
import type { Database } from '../store/database.ts'

/** Who signed in, who was let in, and who decided what. Entries are only ever added. */
export class Audit {
  constructor(private readonly db: Database) {}

  /** Within the caller's transaction, so that nothing is done without its entry. */
  record(event: string, by: Author, details: object = {}): void {
    const entry = { at: new Date().toISOString(), event, by: by.id, name: by.name, ...details }
    this.db.run('INSERT INTO audit (json) VALUES (?)', JSON.stringify(entry))
  }

  /** One JSON object for each entry, the oldest first. */
  *lines(): Generator<string> {
    const sql = 'SELECT id, json FROM audit WHERE id > ? ORDER BY id LIMIT 1000'
    for (let after = 0; ;) {
      const page = this.db.all<{ id: number; json: string }>(sql, after)
      if (!page.length) return
      for (const row of page) {
        after = row.id
        yield `${row.json}\n`
      }
    }
  }
}
