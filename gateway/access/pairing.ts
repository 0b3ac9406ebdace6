import type { Author } from '../chat/events.ts'
import type { Invites } from './invites.ts'

/** The reply to `/pair <code>`, which strangers may send too. Nothing for any other message. */
export function pair(
  text: string,
  from: Author,
  isPrivate: boolean,
  invites: Invites,
): string | undefined {
  const [command, code] = /^\/pair(?:\s+(\S+))?$/i.exec(text.trim()) ?? []
  if (!command) return undefined
  const again = 'Get a new code from the set-up page, or by running `postern pair`.'
  if (!isPrivate) {
    if (code) invites.withdraw(code)
    return `A code works only in a private chat, and one that others have seen works no more. ${again}`
  }
  if (code && invites.accept(code, from)) {
    return 'You are an owner now. Send a message to begin, or /help for the commands.'
  }
  return `That code is wrong, used or too old. ${again}`
}
