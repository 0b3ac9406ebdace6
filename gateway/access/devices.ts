import { EventEmitter } from 'node:events'
import type { Author } from '../chat/events.ts'
import { Refusal } from '../errors.ts'
import { digest, newId, newSecret } from '../ids.ts'
import type { Settings } from '../settings/settings.ts'
import type { Database } from '../store/database.ts'
import type { Audit } from './audit.ts'
import { browserName } from './browser-name.ts'
import type { Device } from './contract.ts'
import type { Person } from './people.ts'

const LINK_MINUTES = 10
/** Anyone can try a link, and must not be able to fill the disk by it. */
const REFUSALS_EVERY_MS = 10_000
const SEEN_EVERY_MS = 5 * 60_000

/** Whoever can reach the gateway's control socket. */
export const OPERATOR: Author = { id: 'operator', name: 'The postern command' }

type Kind = 'browser' | 'script'

/** Where a browser comes from, and what it says that it is. */
export interface Visitor {
  address: string
  browser: string
}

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
  signIn(code: string, from: Visitor): string {
    const secret = this.db.transaction(() => {
      const sql = 'DELETE FROM links WHERE hash = ? AND expiresAt >= ?'
      if (!this.db.run(sql, digest(code), Date.now())) return undefined
      const secret = newSecret()
      const person = this.add('browser', digest(secret), from.browser)
      this.audit.record('browser.signed_in', person, { ...from })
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

  /** Signs in the browser whose cookie has this hash. */
  admit(hash: string, from: Visitor, by: Author): void {
    const { id: device } = this.add('browser', hash, from.browser)
    this.audit.record('browser.paired', by, { device, ...from })
  }

  newToken(): string {
    const secret = newSecret()
    const person = this.add('script', digest(secret), '')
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

  /** The last seen first. Each has the id of the person whom it signs in. */
  all(): Device[] {
    const sql = 'SELECT id, kind, name, createdAt, seenAt FROM devices ORDER BY seenAt DESC'
    return this.db.all<Device & { kind: Kind }>(sql).map(({ id, kind, name, ...times }) => ({
      id: personOf(kind, id).id,
      name: kind === 'browser' ? browserName(name) : 'A script’s token',
      ...times,
    }))
  }

  revoke(device: string, by: Author): void {
    if (!this.db.run("DELETE FROM devices WHERE kind || ':' || id = ?", device))
      throw new Refusal('not_found', 'That device is not signed in.')
    this.audit.record('device.revoked', by, { device })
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

  private add(kind: Kind, hash: string, name: string): Person {
    const id = newId()
    const sql = 'INSERT INTO devices VALUES (?, ?, ?, ?, ?5, ?5)'
    this.db.run(sql, id, kind, hash, name, Date.now())
    return personOf(kind, id)
  }

  private find(kind: Kind, secret: string): Person | undefined {
    const sql = 'SELECT id, seenAt FROM devices WHERE kind = ? AND hash = ?'
    const device = this.db.get<{ id: string; seenAt: number }>(sql, kind, digest(secret))
    if (device && device.seenAt < Date.now() - SEEN_EVERY_MS) this.noteSeen(device.id)
    return device && personOf(kind, device.id)
  }

  private noteSeen(id: string): void {
    try {
      this.db.run('UPDATE devices SET seenAt = ? WHERE id = ?', Date.now(), id)
    } catch {
      // A full disk must not shut out the owner who has come to see to it.
    }
  }
}

function personOf(kind: Kind, id: string): Person {
  return { id: `${kind}:${id}`, name: `Owner (${kind})`, role: 'owner' }
}
