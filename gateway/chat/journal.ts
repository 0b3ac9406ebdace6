import { addAbortListener, EventEmitter } from 'node:events'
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
import { Follower } from './follower.ts'
import { applyEvent, emptyTranscript, type Transcript } from './transcript.ts'

const PAGE_EVENTS = 256
const MERGED_CHARS = 16_384
/** A commit costs much the same for one chunk as for many, so a busy journal rests between two. */
const MAX_REST_MS = 6

/** The types by which events can be looked up: all but streamed text. */
type Landmark = Exclude<JournalEvent['type'], 'text' | 'thought' | 'tool_output'>

/** For a chat's followers: the agent's events that were just stored, or only that something was. */
type News = JournalEvent[] | 'gone'

/** Each chat's numbered events. They are stored first; readers then follow by cursor. */
export class Journal extends EventEmitter<{ grown: [chat: string] }> {
  private readonly unwritten = new Map<string, AgentEvent[]>()
  private readonly unannounced = new Set<string>()
  private readonly followers = new EventEmitter<Record<string, [News]>>().setMaxListeners(0)
  private tick?: Disposable
  private restUntil = 0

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
    return this.insert(chat, author, [body])[0]?.seq ?? 0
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
  ofType<Type extends Landmark>(
    chat: string,
    type: Type,
    after: number,
    upTo: number,
  ): (JournalEvent & { type: Type })[] {
    const sql = `SELECT json FROM landmarks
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
    if (signal.aborted) return
    const follower = new Follower(after, (seq) => this.page(chat, seq))
    const hear = (news: News): void => (news === 'gone' ? follower.end() : follower.hear(news))
    using leaving = new DisposableStack()
    leaving.use(addAbortListener(signal, () => follower.end()))
    this.followers.on(chat, hear)
    leaving.defer(() => this.followers.off(chat, hear))

    let wasFull = false
    for (let page = await follower.next(); page; page = await follower.next()) {
      const isFull = page.length === PAGE_EVENTS
      yield isFull || wasFull || everyMs ? merged(page) : page
      if (everyMs && !isFull) await sleep(everyMs)
      wasFull = isFull
    }
  }

  /** Deletes a chat's events, which ends those who follow them. */
  forget(chat: string): void {
    this.db.run('DELETE FROM events WHERE chat = ?', chat)
    this.followers.emit(chat, 'gone')
  }

  latest<Type extends Landmark>(
    chat: string,
    type: Type,
    skip = 0,
  ): (JournalEvent & { type: Type }) | undefined {
    const sql =
      'SELECT json FROM landmarks WHERE chat = ? AND type = ? ORDER BY seq DESC LIMIT 1 OFFSET ?'
    const row = this.db.get<{ json: string }>(sql, chat, type, skip)
    return row && (JSON.parse(row.json) as JournalEvent & { type: Type })
  }

  lastSeq(chat: string): number {
    const sql = 'SELECT coalesce(max(seq), 0) AS seq FROM events WHERE chat = ?'
    return this.db.one<{ seq: number }>(sql, chat).seq
  }

  flush(): void {
    const began = performance.now()
    const stored = this.db.transaction(
      () =>
        new Map(
          this.unwritten
            .entries()
            .map(([chat, events]) => [chat, this.insert(chat, AGENT, events)]),
        ),
    )
    this.unwritten.clear()
    this.tick?.[Symbol.dispose]()
    this.tick = undefined
    const chats = [...this.unannounced]
    this.unannounced.clear()
    for (const chat of chats) {
      this.followers.emit(chat, stored.get(chat) ?? [])
      this.emit('grown', chat)
    }
    const ended = performance.now()
    this.restUntil = ended + Math.min(stored.size > 1 ? 4 * (ended - began) : 0, MAX_REST_MS)
  }

  private page(chat: string, after: number, limit = PAGE_EVENTS): JournalEvent[] {
    const sql = 'SELECT json FROM events WHERE chat = ? AND seq > ? ORDER BY seq LIMIT ?'
    return this.db
      .all<{ json: string }>(sql, chat, after, limit)
      .map((row) => JSON.parse(row.json) as JournalEvent)
  }

  private insert(chat: string, { id, name }: Author, bodies: EventBody[]): JournalEvent[] {
    const sql = `SELECT iif(inTurn, turns, NULL) AS turn, deleted,
      (SELECT coalesce(max(seq), 0) FROM events WHERE chat = ?1) AS last FROM chats WHERE id = ?1`
    const { turn, deleted, last } = this.db.one<{
      turn: number | null
      deleted: number
      last: number
    }>(sql, chat)
    if (deleted) return []
    this.unannounced.add(chat)
    this.schedule()
    return bodies.map((body, position) => {
      const event = {
        seq: last + 1 + position,
        at: Date.now(),
        author: { id, name },
        turn,
        ...body,
      }
      this.db.run(
        'INSERT INTO events VALUES (?, ?, ?, ?)',
        chat,
        event.seq,
        body.type,
        JSON.stringify(event),
      )
      return event
    })
  }

  private schedule(): void {
    if (this.tick) return
    const restMs = this.restUntil - performance.now()
    const flush = (): void => this.flush()
    this.tick = restMs < 1 ? setImmediate(flush) : setTimeout(flush, restMs)
  }
}

/** A merged event has the `seq` of its last piece, so that it still serves as a cursor. */
function merged(page: JournalEvent[]): JournalEvent[] {
  const events: JournalEvent[] = []
  for (const event of page) {
    const last = events.at(-1)
    if (last?.turn !== event.turn || !merge(last, event)) events.push({ ...event })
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
