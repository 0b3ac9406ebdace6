import { EventEmitter, once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Database } from '../store/database.ts'
import {
  AGENT,
  POSTERN,
  type AgentEvent,
  type Author,
  type EventBody,
  type JournalEvent,
  type NoticeLevel,
} from './events.ts'
import { applyEvent, emptyTranscript, type Transcript } from './transcript.ts'

const PAGE_EVENTS = 256
const MERGED_CHARS = 16_384

/** Each chat's numbered events. They are stored first; readers then follow by cursor. */
export class Journal extends EventEmitter<{ grown: [chat: string] }> {
  private readonly unwritten = new Map<string, AgentEvent[]>()
  private readonly unannounced = new Set<string>()
  private readonly followers = new EventEmitter().setMaxListeners(0)
  private tick?: NodeJS.Immediate

  constructor(private readonly db: Database) {
    super()
  }

  /** For the agent's stream: stored at the end of this tick, with neighbouring text merged. */
  stream(chat: string, event: AgentEvent): void {
    const events = this.unwritten.get(chat)
    if (!events) {
      this.unwritten.set(chat, [{ ...event }])
      this.schedule()
    } else if (!merge(events.at(-1), event)) {
      events.push({ ...event })
    }
  }

  /** Stores an event now, inside the caller's transaction if there is one. Returns its seq. */
  write(chat: string, author: Author, body: EventBody): number {
    this.store(chat)
    return this.insert(chat, author, [body])
  }

  say(chat: string, level: NoticeLevel, text: string, author: Author = POSTERN): void {
    this.write(chat, author, { type: 'notice', level, text })
  }

  /** Stores what the agent has streamed so far. */
  store(chat: string): void {
    const events = this.unwritten.get(chat)
    if (!events) return
    this.db.transaction(() => this.insert(chat, AGENT, events))
    this.unwritten.delete(chat)
  }

  *read(chat: string, after: number, upTo = Infinity): Generator<JournalEvent> {
    while (after < upTo) {
      const page = this.page(chat, after, Math.min(upTo - after, PAGE_EVENTS))
      if (!page.length) return
      yield* page
      after += page.length
    }
  }

  /** The events of one type after a cursor and up to another, however many others lie between. */
  ofType<Type extends JournalEvent['type']>(
    chat: string,
    type: Type,
    after: number,
    upTo: number,
  ): (JournalEvent & { type: Type })[] {
    const sql = `SELECT json FROM events INDEXED BY events_by_type
      WHERE chat = ? AND type = ? AND seq > ? AND seq <= ? ORDER BY seq`
    return this.db
      .all<{ json: string }>(sql, chat, type, after, upTo)
      .map((row) => JSON.parse(row.json) as JournalEvent & { type: Type })
  }

  transcript(chat: string, after: number): Transcript {
    const transcript = emptyTranscript()
    for (const event of this.read(chat, after)) applyEvent(transcript, event)
    return transcript
  }

  /**
   * Begins an empty journal with another's events. What only the first chat can act on becomes an
   * event that says nothing, so that the numbers stay as they are.
   */
  copy(from: string, to: string, upTo: number): void {
    const sql = `WITH copied AS (
        SELECT seq, type, json, type IN ('command', 'reply', 'file') OR type = 'card' AND
          json ->> '$.card.id' IN (SELECT id FROM cards WHERE chat = ?1 AND state = 'open') AS blank
        FROM events WHERE chat = ?1 AND seq <= ?3
      )
      INSERT INTO events SELECT ?2, seq, iif(blank, 'usage', type), iif(blank,
        json_set(json_remove(json, '$.card', '$.text', '$.key', '$.goTo'), '$.type', 'usage'), json)
      FROM copied`
    this.db.run(sql, from, to, upTo)
  }

  /**
   * Everything after the cursor, then whatever comes, a page at a time and at the reader's pace.
   * Neighbouring text is merged for a reader who is far behind, or wants a page only `everyMs`.
   */
  async *follow(
    chat: string,
    after: number,
    signal: AbortSignal,
    everyMs = 0,
  ): AsyncGenerator<JournalEvent[]> {
    while (!signal.aborted) {
      const page = this.page(chat, after)
      const isBehind = page.length === PAGE_EVENTS
      after += page.length
      if (page.length) {
        yield isBehind || everyMs ? merged(page) : page
        if (everyMs && !isBehind) await sleep(everyMs)
      } else {
        const [news] = await once(this.followers, chat, { signal }).catch(() => [])
        if (news === 'gone') return
      }
    }
  }

  /** Deletes a chat's events, which ends those who follow them. */
  forget(chat: string): void {
    this.db.run('DELETE FROM events WHERE chat = ?', chat)
    this.followers.emit(chat, 'gone')
  }

  latest<Type extends JournalEvent['type']>(
    chat: string,
    type: Type,
    skip = 0,
  ): (JournalEvent & { type: Type }) | undefined {
    const sql =
      'SELECT json FROM events WHERE chat = ? AND type = ? ORDER BY seq DESC LIMIT 1 OFFSET ?'
    const row = this.db.get<{ json: string }>(sql, chat, type, skip)
    return row && (JSON.parse(row.json) as JournalEvent & { type: Type })
  }

  lastSeq(chat: string): number {
    const sql = 'SELECT coalesce(max(seq), 0) AS seq FROM events WHERE chat = ?'
    return this.db.one<{ seq: number }>(sql, chat).seq
  }

  flush(): void {
    this.db.transaction(() => this.unwritten.forEach((_, chat) => this.store(chat)))
    clearImmediate(this.tick)
    this.tick = undefined
    const chats = [...this.unannounced]
    this.unannounced.clear()
    for (const chat of chats) {
      this.followers.emit(chat)
      this.emit('grown', chat)
    }
  }

  private page(chat: string, after: number, limit = PAGE_EVENTS): JournalEvent[] {
    const sql = 'SELECT json FROM events WHERE chat = ? AND seq > ? ORDER BY seq LIMIT ?'
    return this.db
      .all<{ json: string }>(sql, chat, after, limit)
      .map((row) => JSON.parse(row.json) as JournalEvent)
  }

  private insert(chat: string, { id, name }: Author, bodies: EventBody[]): number {
    const sql = 'SELECT iif(inTurn, turns, NULL) AS turn, deleted FROM chats WHERE id = ?'
    const { turn, deleted } = this.db.one<{ turn: number | null; deleted: number }>(sql, chat)
    if (deleted) return 0
    let seq = this.lastSeq(chat)
    for (const body of bodies) {
      const event = { seq: ++seq, at: Date.now(), author: { id, name }, turn, ...body }
      const json = JSON.stringify(event)
      this.db.run('INSERT INTO events VALUES (?, ?, ?, ?)', chat, seq, body.type, json)
    }
    this.unannounced.add(chat)
    this.schedule()
    return seq
  }

  private schedule(): void {
    this.tick ??= setImmediate(() => this.flush())
  }
}

/** A merged event has the `seq` of its last piece, so that it still serves as a cursor. */
function merged(page: JournalEvent[]): JournalEvent[] {
  const events: JournalEvent[] = []
  for (const event of page) {
    const last = events.at(-1)
    if (last?.turn !== event.turn || !merge(last, event)) events.push(event)
    else Object.assign(last, { first: last.first ?? last.seq, seq: event.seq })
  }
  return events
}

function merge(last: EventBody | undefined, next: EventBody): boolean {
  if (!last || !('text' in last) || (last.text?.length ?? 0) > MERGED_CHARS) return false
  if (last.type === 'tool_output' && next.type === 'tool_output') {
    if (last.id !== next.id) return false
  } else if ((last.type === 'text' || last.type === 'thought') && next.type === last.type) {
    if (last.messageId !== next.messageId || last.parent !== next.parent) return false
  } else {
    return false
  }
  last.text += next.text
  return true
}
