import { createHash, randomBytes, randomInt } from 'node:crypto'

// No digits, so that an id is never taken for a position in a list; no vowels, so it spells nothing.
const LETTERS = 'bcdfghjkmnpqrstvwxz'

/** An id that is easy to type on a phone. It names a thing and grants nothing. */
export function newId(length = 10): string {
  return Array.from({ length }, () => LETTERS[randomInt(LETTERS.length)]).join('')
}

export function isId(name: string): boolean {
  return new RegExp(`^[${LETTERS}]+$`).test(name)
}

export function newSecret(): string {
  return randomBytes(32).toString('base64url')
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex')
}
