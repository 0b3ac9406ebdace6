import { requireOwner } from '../../access/people.ts'
import { Refusal } from '../../errors.ts'
import type { Call } from './contract.ts'

/** For what a group is not to read: a key, or word of other chats and projects. */
export function requirePrivateOwner(
  { person, place }: Call,
  act: string,
  inGroup = 'Ask for that in private.',
): void {
  requireOwner(person, act)
  if (place?.private === false) throw new Refusal('forbidden', inGroup)
}
