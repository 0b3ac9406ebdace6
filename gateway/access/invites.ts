import type { Author } from '../chat/events.ts'
import { digest, newId } from '../ids.ts'
import type { Settings } from '../settings/settings.ts'
import type { Database } from '../store/database.ts'
import type { Audit } from './audit.ts'

/** A code is offered for this long, and then lasts as long again. */
export const INVITE_MINUTES = 10

/** One-time codes that make whoever sends one, in a private chat, an owner. */
export class Invites {
  private latest?: { code: string; until: number }

  constructor(
    private readonly db: Database,
    private readonly settings: Settings,
    private readonly audit: Audit,
  ) {}

  /** The same code for a while, so that a page can show it steadily. */
  code(): string {
    if (this.latest && Date.now() < this.latest.until) return this.latest.code
    // Letters alone, which fit in a chat app's link. Twenty of them cannot be guessed.
    const code = newId(20)
    const expiresAt = Date.now() + 2 * INVITE_MINUTES * 60_000
    this.db.run('DELETE FROM invites WHERE expiresAt < ?', Date.now())
    this.db.run('INSERT INTO invites VALUES (?, ?)', digest(code), expiresAt)
    this.latest = { code, until: expiresAt - INVITE_MINUTES * 60_000 }
    return code
  }

  /** Uses up a code, and returns whether it was good. */
  accept(code: string, by: Author): boolean {
    return this.db.transaction(() => {
      if (!this.withdraw(code)) return false
      this.audit.record('owner.added', by)
      const { pairedOwners } = this.settings.core
      this.settings.save(undefined, { pairedOwners: [...new Set([...pairedOwners, by.id])] })
      return true
    })
  }

  /** Returns whether it was good. */
  withdraw(code: string): boolean {
    const sql = 'DELETE FROM invites WHERE hash = ? AND expiresAt >= ?'
    if (!this.db.run(sql, digest(code.toLowerCase()), Date.now())) return false
    this.latest = undefined
    return true
  }

  withdrawAll(): void {
    this.latest = undefined
    this.db.run('DELETE FROM invites')
  }
}
