import { addAbortListener, once } from 'node:events'
import type { Cards } from '../cards/cards.ts'
import { receiptLine } from '../undo/words.ts'
import type { Chats } from './chats.ts'
import type { Rest } from './contract.ts'
import type { Inbox } from './inbox.ts'
import type { Journal } from './journal.ts'
import type { Runners } from './runners.ts'

export interface RestParts {
  cards: Cards
  chats: Chats
  inbox: Inbox
  journal: Journal
  runners: Runners
}

/** Waits until a chat has done all that it was asked, and says how that came out. */
export async function untilRest(
  { cards, chats, inbox, journal, runners }: RestParts,
  chat: string,
  signal: AbortSignal,
): Promise<Rest> {
  for (;;) {
    signal.throwIfAborted()
    const { state } = chats.summary(chat)
    if (state === 'deleted')
      return { outcome: 'stopped', reason: 'Its chat was deleted.', answer: '' }
    // Between two turns, and during a turn's checks, the state alone would look idle.
    const work = inbox.commandIn(chat) ?? runners.workOf(chat)
    const open = cards.open(chat)
    const isOver =
      state === 'idle' || (open.length && open.every(({ kind }) => kind === 'continue'))
    if (work) await unlessAborted(work, signal)
    else if (isOver && !runners.stopped) return lastOutcome(journal, chat)
    else await once(chats, 'change', { signal })
  }
}

/** The agent's own last message between two points of a journal, and no subagent's. */
export function lastWords(journal: Journal, chat: string, from: number, to = Infinity): string {
  const said = journal
    .transcript(chat, from)
    .items.findLast((item) => item.type === 'text' && !item.parent && item.seq < to)
  return said?.type === 'text' ? said.text : ''
}

async function unlessAborted(work: Promise<unknown>, signal: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers()
  const listener = addAbortListener(signal, resolve)
  await Promise.race([work, promise]).finally(() => listener[Symbol.dispose]())
}

function lastOutcome(journal: Journal, chat: string): Rest {
  const prompt = journal.latest(chat, 'prompt')
  const end = journal.latest(chat, 'turn_end')
  const refusal = prompt ? undefined : firstReply(journal, chat)
  if (refusal) return { outcome: 'failed', reason: refusal, answer: '' }
  if (!end || end.seq < (prompt?.seq ?? 0))
    return { outcome: 'stopped', reason: 'It was withdrawn before it began.', answer: '' }
  const began = journal.latest(chat, 'turn_start')?.seq ?? 0
  const receipt = journal.latest(chat, 'receipt')
  return {
    outcome: end.outcome,
    reason: end.reason,
    answer: lastWords(journal, chat, began),
    changes: receipt?.receipt.turn === end.turn ? receiptLine(receipt.receipt) : undefined,
  }
}

/** To the command that the chat began with. Other replies, such as a sign-in code, are not for a report. */
function firstReply(journal: Journal, chat: string): string | undefined {
  const last = journal.lastSeq(chat)
  const [command] = journal.ofType(chat, 'command', 0, last)
  return journal.ofType(chat, 'reply', 0, last).find(({ key }) => key === command?.key)?.text
}
