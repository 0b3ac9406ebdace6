import { randomInt } from 'node:crypto'
import type { Author } from '../chat/events.ts'
import { Refusal } from '../errors.ts'
import { digest, newId, newSecret } from '../ids.ts'
import { browserName } from './browser-name.ts'
import type { Applicant } from './contract.ts'
import type { Devices, Visitor } from './devices.ts'

const CODE_MS = 60_000
/** Few enough that an owner's slip hardly ever hits a stranger's code. */
const OPEN_CODES = 50
const MISSES_A_MINUTE = 10

interface Pending {
  id: string
  code: string
  /** Of the browser's cookie, which opens nothing until an owner confirms. */
  hash: string
  from: Visitor
  codeUntil: number
  /** Later, once an owner has typed the code and is asked to confirm. */
  until: number
}

/** Lets a browser in by a short code that it shows, and an owner types. A restart forgets them. */
export class Pairing {
  private pending: Pending[] = []
  private misses: { by: string; at: number }[] = []

  constructor(private readonly devices: Devices) {}

  /** Returns the secret for the browser's cookie. */
  open(from: Visitor): string {
    this.makeRoom(networkOf(from))
    let code: string
    do code = String(randomInt(1e6)).padStart(6, '0')
    while (this.pending.some((each) => each.code === code))
    const [secret, until] = [newSecret(), Date.now() + CODE_MS]
    this.pending.push({ id: newId(), code, hash: digest(secret), from, codeUntil: until, until })
    return secret
  }

  /** The code of the browser with this cookie. */
  codeOf(secret: string): { code: string; leftMs: number } | undefined {
    const hash = digest(secret)
    const found = this.live().find((each) => each.hash === hash)
    return found && { code: found.code, leftMs: found.until - Date.now() }
  }

  /** Says whose code an owner has typed. The caller checks that it is an owner. */
  find(typed: string, by: Author): Applicant {
    const now = Date.now()
    const code = typed.normalize('NFKC').replace(/[\s.\p{Pd}\p{Cf}]/gu, '')
    if (!/^\d{6}$/.test(code)) throw new Refusal('invalid', 'A browser’s code has six digits.')
    this.misses = this.misses.filter(({ at }) => at > now - 60_000)
    if (this.misses.filter((miss) => miss.by === by.id).length >= MISSES_A_MINUTE)
      throw new Refusal('too_many', 'That is too many wrong codes. Try again in a minute.')

    const found = this.live().find((each) => each.code === code && each.codeUntil > now)
    if (!found) {
      this.misses.push({ by: by.id, at: now })
      throw new Refusal('not_found', 'No browser shows that code. Each lasts for a minute.')
    }
    found.until = now + CODE_MS
    return applicantOf(found)
  }

  confirm(id: string, by: Author): Applicant {
    const found = this.live().find((each) => each.id === id)
    if (!found) throw new Refusal('not_found', 'That has been confirmed already, or has expired.')
    this.devices.admit(found.hash, found.from, by)
    this.drop(found)
    return applicantOf(found)
  }

  /** Whoever holds the most codes gives way, so that a flood shuts out only its own network. */
  private makeRoom(network: string): void {
    if (this.live().length < OPEN_CODES) return
    const groups = Map.groupBy(this.pending, ({ from }) => networkOf(from))
    const [most = []] = [...groups.values()].sort((one, other) => other.length - one.length)
    if (most[0] && most.length > (groups.get(network)?.length ?? 0) + 1) return this.drop(most[0])
    const cure = 'Try again in a minute, or sign in with a link from /web or `postern link`.'
    throw new Refusal('too_many', `Too many browsers are waiting for a code. ${cure}`)
  }

  private live(): Pending[] {
    return (this.pending = this.pending.filter(({ until }) => until > Date.now()))
  }

  private drop(gone: Pending): void {
    this.pending = this.pending.filter((each) => each !== gone)
  }
}

/** One household can have a whole /48 of public IPv6 addresses. */
function networkOf({ address }: Visitor): string {
  return /^[23][\da-f]{3}(:[\da-f]*){2}/i.exec(address)?.[0] ?? address
}

function applicantOf({ id, from }: Pending): Applicant {
  return { id, name: browserName(from.browser), address: from.address }
}
