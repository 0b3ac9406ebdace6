import { tooManyRequests } from './errors.ts'

/** Telegram lets a short burst through. How short is not published. */
const BURST = 3

/** The published rates: a message a second in a chat, 20 a minute in a group, 30 a second in all. */
export class Rates {
  calls = []

  /** Counts a message or an edit, or refuses it. */
  take(chat) {
    const now = Date.now()
    this.calls = this.calls.filter(({ at }) => at > now - 60_000)
    const here = this.calls.filter((call) => call.chat === chat)
    const freeAt = (calls, most, ms) => (calls.at(-most)?.at ?? -Infinity) + ms
    const allowedAt = Math.max(
      freeAt(this.calls, 30, 1000),
      chat.type === 'private' ? 0 : freeAt(here, 20, 60_000),
      ...here.map((_, position) => freeAt(here, position + BURST, (position + 1) * 1000)),
    )
    if (allowedAt > now) throw tooManyRequests(Math.ceil((allowedAt - now) / 1000))
    this.calls.push({ chat, at: now })
  }
}
