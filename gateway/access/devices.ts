import { Refusal } from '../errors.ts'
import { digest, newId, newSecret } from '../ids.ts'
import type { Settings } from '../settings/settings.ts'
import type { Database } from '../store/database.ts'
import type { Person } from './people.ts'

export const LINK_MINUTES = 10

/** Browsers and scripts, all of them an owner's. Only the hashes of their secrets are stored. */
export class Devices {
  constructor(
    private readonly db: Database,
    private readonly settings: Settings,
  ) {}

  /** The code for a one-time sign-in link. */
  newCode(): string {
    const code = newSecret()
    this.db.run('DELETE FROM links WHERE expiresAt < ?', Date.now())
    this.db.run('INSERT INTO links VALUES (?, ?)', digest(code), Date.now() + LINK_MINUTES * 60_000)
    return code
  }

  /** Uses up a code, and returns the secret for the browser's cookie. */
  signIn(code: string, name: string): string {
    return this.db.transaction(() => {
      const sql = 'DELETE FROM links WHERE hash = ? AND expiresAt >= ?'
      if (!this.db.run(sql, digest(code), Date.now())) {
        const message = 'This link has been used or has expired. Run `postern link` for a new one.'
        throw new Refusal('unauthenticated', message)
      }
      const secret = newSecret()
      const row = [newId(), digest(secret), name, Date.now()]
      this.db.run('INSERT INTO devices VALUES (?, ?, ?, ?)', ...row)
      return secret
    })
  }

  signOut(secret: string): void {
    this.db.run('DELETE FROM devices WHERE hash = ?', digest(secret))
  }

  byCookie(secret: string): Person | undefined {
    const sql = 'SELECT id FROM devices WHERE hash = ?'
    const device = this.db.get<{ id: string }>(sql, digest(secret))
    return device && { id: `browser:${device.id}`, name: 'Owner (browser)', role: 'owner' }
  }

  byToken(token: string): Person | undefined {
    const expected = this.settings.core.token
    // Comparing hashes lets the time taken say nothing about the token.
    if (!expected || digest(token) !== digest(expected)) return undefined
    return { id: 'api:token', name: 'Owner (script)', role: 'owner' }
  }
}
