import { AgentError } from '../agent/contract.ts'
import type { Session } from '../agent/session.ts'
import type { Cards } from '../cards/cards.ts'
import { messageOf } from '../errors.ts'
import type { Fetched } from '../files/incoming.ts'
import type { Log } from '../log.ts'
import type { Database } from '../store/database.ts'
import type { Chats } from './chats.ts'
import { POSTERN, type Author, type Question, type TurnOutcome } from './events.ts'
import type { Journal } from './journal.ts'
import type { Prompt, Queue } from './queue.ts'
import { recap } from './recap.ts'
import { Steering } from './steering.ts'

const EARLY_ENDS: Record<string, string | undefined> = {
  max_tokens: 'The answer reached the limit of its length.',
  max_turn_requests: 'The agent reached its limit of steps for one turn.',
  refusal: 'The agent declined to go on.',
  error: 'The agent reported an error.',
}

export interface TurnParts {
  db: Database
  chats: Chats
  journal: Journal
  queue: Queue
  cards: Cards
  log: Log
}

export interface Ending {
  outcome: TurnOutcome
  reason?: string
  by?: Author
}

/** Records the end of a turn. One that was cut short offers to go on. */
export function endTurn(parts: TurnParts, chat: string, ending: Ending, offer = true): void {
  const { outcome, reason, by = POSTERN } = ending
  parts.db.transaction(() => {
    parts.journal.write(chat, by, { type: 'turn_end', outcome, reason })
    parts.chats.endTurn(chat)
    if (!offer || outcome === 'done' || outcome === 'stopped') return
    parts.cards.withdrawAll(chat, 'continue', 'another turn was cut short.')
    const question: Question = {
      kind: 'continue',
      title: 'Continue where it left off?',
      choices: [{ id: 'continue', label: 'Continue' }],
    }
    parts.cards.raise(chat, question)
  })
}

/** One prompt, from handing it to the agent until the agent is done with it. */
export class Turn {
  readonly steering: Steering
  /** The fingerprints of calls that were allowed late. Each lets one through, in this turn only. */
  readonly grants = new Set<string>()
  /** Set by whoever cuts the turn short. */
  cutShort?: Ending
  /** Whether the agent has said or done anything. */
  begun = false
  private reply?: Promise<string>

  constructor(
    private readonly prompt: Prompt,
    private readonly fetched: Fetched,
    private readonly session: Session,
    private readonly parts: TurnParts,
  ) {
    this.steering = new Steering(prompt.chat, session, parts.queue, parts.log)
    if (prompt.grants) this.grants.add(prompt.grants)
  }

  /** Throws only if the prompt is back in the queue because the agent is signed out. */
  async run(): Promise<void> {
    const { db, chats, journal, queue } = this.parts
    const { chat } = this.prompt
    const forgotten = chats.get(chat).session === null ? recap(journal, chat) : undefined
    // Stored before the agent hears of it: after a crash a prompt is interrupted, never repeated.
    db.transaction(() => {
      journal.store(chat)
      chats.beginTurn(chat)
      chats.setSession(chat, this.session.id)
      queue.mark(this.prompt, 'started')
      journal.write(chat, this.prompt.author, { type: 'turn_start' })
    })

    const { heard, attached } = this.fetched
    let ending: Ending
    try {
      this.reply = this.session.prompt(
        [forgotten ?? '', [this.prompt.text, ...heard].filter(Boolean).join('\n')],
        attached,
      )
      this.steering.offer()
      ending = endingOf(await this.reply)
    } catch (error) {
      const kind = error instanceof AgentError ? error.kind : 'failed'
      // An agent reads its sign-in when it starts, so only a new process will see the next one.
      if (kind === 'signed_out' || kind === 'gone') await this.session.stop(true)
      if (kind === 'signed_out' && !this.begun && !this.cutShort) return this.undo(error, forgotten)
      ending = { outcome: kind === 'gone' ? 'interrupted' : 'failed', reason: messageOf(error) }
    }
    db.transaction(() => {
      this.steering.takeBack()
      endTurn(this.parts, chat, this.cutShort ?? ending)
    })
  }

  /** Asks the agent to stop, and kills it if it does not. */
  async cancel(by: Author): Promise<void> {
    if (this.cutShort) return
    this.cutShort = { outcome: 'stopped', reason: `Stopped by ${by.name}.`, by }
    this.steering.close()
    if (this.reply) await this.session.cancel(this.reply)
  }

  private undo(error: unknown, forgotten: string | undefined): never {
    const { db, chats, queue } = this.parts
    db.transaction(() => {
      this.steering.takeBack()
      endTurn(this.parts, this.prompt.chat, { outcome: 'failed' }, false)
      queue.putBack(this.prompt)
      if (forgotten) chats.setSession(this.prompt.chat, null)
    })
    throw error
  }
}

function endingOf(stopReason: string): Ending {
  if (stopReason === 'cancelled') return { outcome: 'stopped', reason: 'The agent ended the turn.' }
  const reason = EARLY_ENDS[stopReason]
  return reason ? { outcome: 'failed', reason } : { outcome: 'done' }
}
