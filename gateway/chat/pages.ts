// A long chat is read a few turns at a time, so that opening it costs the same as a short one.
import type { Database } from '../store/database.ts'
import type { Chats } from './chats.ts'
import type { JournalEvent } from './events.ts'
import type { Journal } from './journal.ts'
import { applyEvent, emptyTranscript, type Page, type Transcript } from './transcript.ts'

/** A page ends sooner where its turns are long. */
const EVENTS_PER_TURN = 250

/** Folds parts of a journal. Each part begins where a turn has ended. */
export class Pages {
  constructor(
    private readonly db: Database,
    private readonly journal: Journal,
    private readonly chats: Chats,
  ) {}

  /** The last turns up to an event. With none, it is the chat's end, and later events apply to it. */
  page(chat: string, turns: number, upTo?: number): Page {
    const end = Math.min(upTo ?? Infinity, this.journal.lastSeq(chat))
    const after = Math.max(
      this.turnEnd(chat, end - 1, turns - 1),
      this.turnEnd(chat, end - turns * EVENTS_PER_TURN),
    )
    const transcript = this.fold(chat, after, end, upTo === undefined)
    if (upTo === undefined) this.addState(chat, transcript)
    return { after, transcript }
  }

  /** The last `turn_end` up to an event, or one further back. Zero if there is none. */
  turnEnd(chat: string, upTo: number, skip = 0): number {
    const sql = `SELECT seq FROM landmarks WHERE chat = ? AND type = 'turn_end' AND seq <= ?
      ORDER BY seq DESC LIMIT 1 OFFSET ?`
    return this.db.get<{ seq: number }>(sql, chat, upTo, skip)?.seq ?? 0
  }

  /** A `live` one also begins with the earlier cards that are still open. */
  fold(chat: string, after: number, upTo: number, live = false): Transcript {
    const transcript = emptyTranscript()
    transcript.waiting = this.waitingAt(chat, after, upTo)
    if (live) for (const event of this.openCards(chat, after)) applyEvent(transcript, event)
    for (const event of this.journal.read(chat, after, upTo)) applyEvent(transcript, event)
    transcript.seq = upTo
    return transcript
  }

  /** The prompts that were sent before a cursor, and had not been read by then. */
  private waitingAt(chat: string, cursor: number, upTo: number): Transcript['waiting'] {
    const sql = `SELECT min(id) AS first FROM (SELECT id FROM queue WHERE chat = ?1
      UNION ALL SELECT json ->> 'prompt' FROM landmarks
      WHERE chat = ?1 AND type = 'prompt_state' AND seq > ?2 AND seq <= ?3)`
    const { first } = this.db.one<{ first: number | null }>(sql, chat, cursor, upTo)
    const events = (['prompt', 'prompt_state'] as const).flatMap((type): JournalEvent[] =>
      this.journal.ofType(chat, type, (first ?? upTo) - 1, cursor),
    )
    const earlier = emptyTranscript()
    for (const event of events.sort((a, b) => a.seq - b.seq)) applyEvent(earlier, event)
    return earlier.waiting
  }

  private openCards(chat: string, upTo: number): JournalEvent[] {
    const sql = `SELECT events.json FROM cards CROSS JOIN landmarks AS events
      WHERE cards.chat = ?1 AND state = 'open' AND events.chat = ?1 AND type = 'card'
      AND seq <= ?2 AND events.json ->> '$.card.id' = cards.id ORDER BY seq`
    return this.db
      .all<{ json: string }>(sql, chat, upTo)
      .map(({ json }) => JSON.parse(json) as JournalEvent)
  }

  /** What a fold of the whole journal would know besides its items. */
  private addState(chat: string, transcript: Transcript): void {
    const { journal } = this
    const { credits, context } = this.chats.get(chat)
    const whole = emptyTranscript()
    for (const event of journal.ofType(chat, 'undo', 0, transcript.seq)) applyEvent(whole, event)
    Object.assign(transcript, {
      credits,
      context: context ?? undefined,
      undone: whole.undone,
      options: journal.latest(chat, 'options')?.options ?? [],
      commands: journal.latest(chat, 'commands')?.commands ?? [],
    })
  }
}
