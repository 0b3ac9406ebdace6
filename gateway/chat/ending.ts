import type { Cards } from '../cards/cards.ts'
import type { Database } from '../store/database.ts'
import type { Chats } from './chats.ts'
import { POSTERN, type Author, type Question, type TurnOutcome } from './events.ts'
import type { Journal } from './journal.ts'
import type { Turns } from './turns.ts'

const EARLY_ENDS: Record<string, string | undefined> = {
  max_tokens: 'The answer reached the limit of its length.',
  max_turn_requests: 'The agent reached its limit of steps for one turn.',
  refusal: 'The agent declined to go on.',
  error: 'The agent reported an error.',
}

export interface EndingParts {
  db: Database
  chats: Chats
  turns: Turns
  journal: Journal
  cards: Cards
}

export interface Ending {
  outcome: TurnOutcome
  reason?: string
  by?: Author
  /** What has to be answered before the work goes on. */
  card?: Question
}

export function endingOf(stopReason: string): Ending {
  if (stopReason === 'cancelled') return { outcome: 'stopped', reason: 'The agent ended the turn.' }
  const reason = EARLY_ENDS[stopReason]
  return reason ? { outcome: 'failed', reason } : { outcome: 'done' }
}

/** Records the end of a turn. One that was cut short offers to go on, unless a card of its own does. */
export function endTurn(parts: EndingParts, chat: string, ending: Ending, offer = true): void {
  const { db, chats, turns, journal, cards } = parts
  const { reason, card, by = POSTERN } = ending
  const number = chats.get(chat).turns
  const isParked = ending.outcome === 'interrupted' && cards.isOpenIn(chat, number)
  const outcome = isParked ? 'parked' : ending.outcome
  db.transaction(() => {
    journal.write(chat, by, { type: 'turn_end', outcome, reason })
    chats.endTurn(chat)
    turns.note({ chat, number }, { endedAt: Date.now() })
    if (card) cards.raise(chat, card)
    if (offer && (outcome === 'failed' || outcome === 'interrupted')) offerToContinue(cards, chat)
  })
  turns.ended[outcome]++
}

export function offerToContinue(cards: Cards, chat: string): void {
  cards.withdrawAll(chat, 'continue', 'another turn was cut short.')
  cards.raise(chat, {
    kind: 'continue',
    title: 'Continue where it left off?',
    choices: [{ id: 'continue', label: 'Continue' }],
  })
}
