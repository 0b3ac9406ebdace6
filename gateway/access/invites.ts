import type { Author } from '../chat/events.ts'
import { digest, newId } from '../ids.ts'
import type { Database } from '../store/database.ts'
import type { People, Role } from './people.ts'

/** An owner's code is offered for this long, and then lasts as long again. */
export const INVITE_MINUTES = 10
/** A member's code is passed on to someone who may not be at hand. */
export const MEMBER_INVITE_HOURS = 24

export const ROLE_WORDS: Record<Role, string> = {
  owner: 'an owner',
  approver: 'a member who may approve',
  member: 'a member',
}

/** One-time codes that let in whoever sends one in a private chat. */
export class Invites {
  private latest?: { code: string; until: number }

  constructor(
    private readonly db: Database,
    private readonly people: People,
  ) {}

  /** The same for a while, so that a page can show it steadily. */
  forOwner(): string {
    if (!this.latest || Date.now() >= this.latest.until) {
      const ms = INVITE_MINUTES * 60_000
      this.latest = { code: this.make('owner', 2 * ms), until: Date.now() + ms }
    }
    return this.latest.code
  }

  forMember(approves: boolean): string {
    return this.make(approves ? 'approver' : 'member', MEMBER_INVITE_HOURS * 3600_000)
  }

  isOpen(code: string): boolean {
    const sql = 'SELECT 1 FROM invites WHERE hash = ? AND expiresAt >= ?'
    return this.db.get(sql, digest(code), Date.now()) !== undefined
  }

  /** The reply to `/pair <letters>`, which strangers may send too. Nothing for any other message. */
  pair(text: string, from: Author, isPrivate: boolean): string | undefined {
    const [, code] = /^\/pair\s+([^\s\p{N}]\S*)$/iu.exec(text.trim()) ?? []
    if (!code) return undefined
    const again = 'An owner can get a new one from the set-up page.'
    const role = this.useUp(code)
    if (!isPrivate) {
      return `A code works only in a private chat, and one that others have seen works no more. ${again}`
    }
    if (!role) return `That code is wrong, used or too old. ${again}`
    const words = ROLE_WORDS[this.people.join(from, role)]
    return `You are ${words} now. Send a message to begin, or /help for the commands.`
  }

  withdrawAll(): void {
    this.latest = undefined
    this.db.run('DELETE FROM invites')
  }

  private make(role: Role, ms: number): string {
    // Letters alone, which fit in a chat app's link. Twenty of them cannot be guessed.
    const code = newId(20)
    this.db.run('DELETE FROM invites WHERE expiresAt < ?', Date.now())
    this.db.run('INSERT INTO invites VALUES (?, ?, ?)', digest(code), role, Date.now() + ms)
    return code
  }

  private useUp(code: string): Role | undefined {
    const sql = 'DELETE FROM invites WHERE hash = ? AND expiresAt >= ? RETURNING role'
    const role = this.db.get<{ role: Role }>(sql, digest(code.toLowerCase()), Date.now())?.role
    if (role === 'owner') this.latest = undefined
    return role
  }
}
