import { EventEmitter } from 'node:events'
import type { Author } from '../chat/events.ts'
import { Refusal } from '../errors.ts'
import { digest, newId, newSecret } from '../ids.ts'
import type { Settings } from '../settings/settings.ts'
import type { Database } from '../store/database.ts'
import type { Audit } from './audit.ts'
import type { Person } from './people.ts'

const LINK_MINUTES = 10
/** Anyone can try a link, and must not be able to fill the disk by it. */
const REFUSALS_EVERY_MS = 10_000

/** Whoever can reach the gateway's control socket. */
export const OPERATOR: Author = { id: 'operator', name: 'The postern command' }

type Kind = 'browser' | 'script'

/** Browsers and scripts, all of them an owner's. Only the hashes of their secrets are stored. */
export class Devices extends EventEmitter<{ revoked: [] }> {
  private refusedAt = 0

  constructor(
    private readonly db: Database,
    private readonly settings: Settings,
    private readonly audit: Audit,
  ) {
    super()
  }

  /** The code for a one-time sign-in link. */
  newCode(by: Author = OPERATOR): string {
    const code = newSecret()
    this.db.run('DELETE FROM links WHERE expiresAt < ?', Date.now())
    this.db.run('INSERT INTO links VALUES (?, ?)', digest(code), Date.now() + LINK_MINUTES * 60_000)
    this.audit.record('link.made', by)
    return code
  }

  /** Uses up a code, and returns the secret for the browser's cookie. */
  signIn(code: string, from: { address: string; browser: string }): string {
    const secret = this.db.transaction(() => {
      const sql = 'DELETE FROM links WHERE hash = ? AND expiresAt >= ?'
      if (!this.db.run(sql, digest(code), Date.now())) return undefined
      const { secret, person } = this.add('browser', from.browser)
      this.audit.record('browser.signed_in', person, from)
      return secret
    })
    if (secret) return secret
    if (Date.now() - this.refusedAt > REFUSALS_EVERY_MS) {
      this.refusedAt = Date.now()
      this.audit.record('browser.refused', { id: 'stranger', name: 'A stranger' }, from)
    }
    const message = 'This link has been used or has expired. Run `postern link` for a new one.'
    throw new Refusal('unauthenticated', message)
  }

  newToken(): string {
    const { secret, person } = this.add('script', '')
    this.audit.record('token.made', OPERATOR, { token: person.id })
    return secret
  }

  signOut(secret: string): void {
    const person = this.byCookie(secret)
    if (!person) return
    this.db.run('DELETE FROM devices WHERE hash = ?', digest(secret))
    this.audit.record('browser.signed_out', person)
    this.emit('revoked')
  }

  /** Ends every cookie, token and unused link. Returns how many devices there were. */
  revokeAll(): number {
    this.db.run('DELETE FROM links')
    const devices = this.db.run('DELETE FROM devices')
    this.audit.record('devices.revoked', OPERATOR, { devices })
    this.emit('revoked')
    return devices
  }

  byCookie(secret: string): Person | undefined {
    return this.find('browser', secret)
  }

  byToken(token: string): Person | undefined {
    const fixed = this.settings.core.token
    // Comparing hashes lets the time taken say nothing about the token.
    if (fixed && digest(token) === digest(fixed)) return personOf('script', 'token')
    return this.find('script', token)
  }

  private add(kind: Kind, name: string): { secret: string; person: Person } {
    const [id, secret] = [newId(), newSecret()]
    this.db.run(
      'INSERT INTO devices VALUES (?, ?, ?, ?, ?)',
      id,
      kind,
      digest(secret),
      name,
      Date.now(),
    )
    return { secret, person: personOf(kind, id) }
  }

  private find(kind: Kind, secret: string): Person | undefined {
    const sql = 'SELECT id FROM devices WHERE kind = ? AND hash = ?'
    const device = this.db.get<{ id: string }>(sql, kind, digest(secret))
    return device && personOf(kind, device.id)
  }
}

function personOf(kind: Kind, id: string): Person {
  return { id: `${kind}:${id}`, name: `Owner (${kind})`, role: 'owner' }
}
