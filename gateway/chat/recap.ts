import { shorten } from '../text.ts'
import type { Journal } from './journal.ts'
import type { Item } from './transcript.ts'

/** How the notice with a voice note's text begins. */
export const HEARD = 'Heard: '

const RECAP_CHARS = 24_000
const ENTRY_CHARS = 3000
const RECENT_EVENTS = 50_000

/** The recent conversation, for an agent that has lost it. Nothing cleared or undone is in it. */
export function recap(journal: Journal, chat: string): string | undefined {
  const cleared = journal.latest(chat, 'cleared')?.seq ?? 0
  const from = Math.max(cleared, journal.lastSeq(chat) - RECENT_EVENTS)
  const { items, undone } = journal.transcript(chat, from)

  let room = RECAP_CHARS
  const entries = items.flatMap((item) => (!undone[item.turn ?? 0] && entryOf(item)) || [])
  const tooOld = entries.findLastIndex((entry) => (room -= entry.length) < 0)
  if (!entries.length) return undefined
  return [
    'You no longer have your earlier session, but its work is in the files. This is a recap of' +
      ' the conversation so far; it is background, so do not repeat what it says was done.',
    ...entries.slice(tooOld + 1),
    'That is the end of the recap. The next message is new.',
  ].join('\n\n')
}

function entryOf(item: Item): string | undefined {
  const entry = (who: string, text: string): string => `${who}: ${shorten(text, ENTRY_CHARS)}`
  if (item.type === 'prompt' && item.state !== 'withdrawn') return entry('User', item.text)
  if (item.type === 'notice' && item.text.startsWith(HEARD)) return entry('User', item.text)
  if (item.type === 'text' && !item.parent) return entry('You', item.text)
  if (item.type === 'turn_end' && item.outcome !== 'done') return `(The turn was ${item.outcome}.)`
  if (item.type !== 'tool' || item.tool.parent) return undefined
  const { status, command, title, paths = [] } = item.tool
  return entry(`Tool (${status})`, command ?? [title, ...paths].join(' '))
}
