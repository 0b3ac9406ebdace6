import type { Database } from '../store/database.ts'
import type { Place } from './contract.ts'

export interface KnownPlace extends Place {
  key: string
  channel: string
  /** Whose it is, if it is private. */
  person: string | null
  /** The one chat that it shows. */
  chat: string | null
  /** All of the chat's journal up to here has reached the outbox. */
  cursor: number
}

type Row = Omit<KnownPlace, 'thread' | 'private'> & { thread: string | null; private: number }

/** The places that have been heard from, and which chat each shows. */
export class Places {
  constructor(private readonly db: Database) {}

  note(channel: string, place: Place, sender?: string): KnownPlace {
    const key = keyOf(channel, place)
    const sql = `INSERT INTO places (key, channel, room, thread, private, person)
      VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET private = excluded.private`
    const person = (place.private && sender) || null
    this.db.run(sql, key, channel, place.room, place.thread ?? null, Number(place.private), person)
    return this.get(key)
  }

  get(key: string): KnownPlace {
    return fromRow(this.db.one<Row>('SELECT * FROM places WHERE key = ?', key))
  }

  showing(chat: string): KnownPlace[] {
    return this.db.all<Row>('SELECT * FROM places WHERE chat = ?', chat).map(fromRow)
  }

  /** Those that show a chat, and people's private conversations with the bot. */
  inUse(): KnownPlace[] {
    const sql = 'SELECT * FROM places WHERE chat NOTNULL OR (person NOTNULL AND thread ISNULL)'
    return this.db.all<Row>(`${sql} ORDER BY private DESC, rowid DESC`).map(fromRow)
  }

  inRoom(channel: string, room: string): KnownPlace[] {
    const sql = 'SELECT * FROM places WHERE channel = ? AND room = ?'
    return this.db.all<Row>(sql, channel, room).map(fromRow)
  }

  /** A room outside its threads. */
  top(channel: string, room: string): KnownPlace | undefined {
    const row = this.db.get<Row>('SELECT * FROM places WHERE key = ?', keyOf(channel, { room }))
    return row && fromRow(row)
  }

  /** A person's private conversation with the bot, outside any thread, if they have had one. */
  privateOf(person: string): KnownPlace | undefined {
    const sql = 'SELECT * FROM places WHERE person = ? AND private ORDER BY rowid DESC LIMIT 1'
    const row = this.db.get<Row>(sql, person)
    return row && this.note(row.channel, { room: row.room, private: true }, person)
  }

  behind(): KnownPlace[] {
    const sql = `SELECT * FROM places
      WHERE cursor < (SELECT max(seq) FROM events WHERE events.chat = places.chat)`
    return this.db.all<Row>(sql).map(fromRow)
  }

  /** Remembers how far a place has got with the chat that it is about to leave. */
  leave(key: string): void {
    const sql =
      'REPLACE INTO bookmarks SELECT key, chat, cursor FROM places WHERE key = ? AND chat NOTNULL'
    this.db.run(sql, key)
  }

  bookmark(key: string, chat: string): number | undefined {
    const sql = 'SELECT cursor FROM bookmarks WHERE place = ? AND chat = ?'
    return this.db.get<{ cursor: number }>(sql, key, chat)?.cursor
  }

  move(key: string, chat: string | null, cursor: number): void {
    this.db.run('UPDATE places SET chat = ?, cursor = ? WHERE key = ?', chat, cursor, key)
  }
}

function keyOf(channel: string, { room, thread = '' }: Omit<Place, 'private'>): string {
  return [channel, room, thread].map(encodeURIComponent).join(':')
}

function fromRow(row: Row): KnownPlace {
  return { ...row, thread: row.thread ?? undefined, private: row.private === 1 }
}
