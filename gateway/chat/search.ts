import { setImmediate as breathe } from 'node:timers/promises'
import type { Log } from '../log.ts'
import type { Database } from '../store/database.ts'
import { oneLine } from '../text.ts'
import { AGENT, type Hit } from './events.ts'
import type { Journal } from './journal.ts'
import type { Pages } from './pages.ts'
import type { Item } from './transcript.ts'

const SETTLE_MS = 5000
const BATCH_EVENTS = 5000
const [BEFORE_CHARS, EXCERPT_CHARS] = [40, 200]
const MAX_TERMS = 20
const TITLES = 10
/** Markdown's marks, which are only in the way on one line. */
const MARKUP = /^#+ |^```.*|^[|:\- ]+$|\*\*|`/gm
/** Scripts that put no space between words. Each character is indexed as a word. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu

/** Finds what was said in any chat. The index follows the journals, a little behind. */
export class Search {
  private readonly behind = new Set<string>()
  private timer?: NodeJS.Timeout
  private surveyed = false
  private stopped = false

  constructor(
    private readonly db: Database,
    private readonly journal: Journal,
    private readonly pages: Pages,
    private readonly log: Log,
  ) {}

  start(): void {
    this.catchUpSoon()
    this.journal.on('grown', (chat) => {
      this.behind.add(chat)
      this.catchUpSoon()
    })
  }

  stop(): void {
    this.stopped = true
    clearTimeout(this.timer)
  }

  /** The messages that have all of the words, or words that begin so. The newest first. */
  async find(words: string, limit: number): Promise<Hit[]> {
    const terms = termsOf(words)
    if (!terms.length) return []
    await this.catchUp(true)
    // In quotes nothing is an operator. A letter or two would begin half of all words.
    const query = terms.map((term) => `"${spaced(term)}"${term.length > 2 ? '*' : ''}`).join(' ')
    // A fork has copies of messages, and the first of each is enough.
    const sql = `SELECT min(messages.id) AS id, chat, title, seq, at, author, text
      FROM (SELECT rowid FROM search WHERE search MATCH ?1 ORDER BY rowid DESC LIMIT 5 * ?2) AS found
      JOIN messages ON messages.id = found.rowid JOIN chats ON chats.id = chat
      GROUP BY at, seq, text ORDER BY at DESC LIMIT ?2`
    return this.db
      .all<Omit<Hit, 'excerpt'> & { text: string }>(sql, query, limit)
      .map(({ chat, title, seq, at, author, text }) => ({
        chat,
        title,
        seq,
        at,
        author,
        excerpt: excerptOf(text, terms),
      }))
  }

  /** The chats whose titles hold all of the words, the latest active first. */
  titled(words: string): string[] {
    const terms = termsOf(words).map(plain)
    const sql = 'SELECT id, title FROM chats WHERE title NOT NULL ORDER BY activeAt DESC'
    const holdsAll = (title: string): boolean => terms.every((term) => title.includes(term))
    return (terms.length ? this.db.all<{ id: string; title: string }>(sql) : [])
      .filter(({ title }) => holdsAll(plain(title)))
      .slice(0, TITLES)
      .map(({ id }) => id)
  }

  forget(chat: string): void {
    this.db.run('DELETE FROM search WHERE rowid IN (SELECT id FROM messages WHERE chat = ?)', chat)
    this.db.run('DELETE FROM messages WHERE chat = ?', chat)
    this.db.run('DELETE FROM searched WHERE chat = ?', chat)
    this.behind.delete(chat)
  }

  /** Finds what the last gateway left unindexed. With many chats that would hold up the start. */
  private survey(): void {
    const sql = `SELECT id FROM chats LEFT JOIN searched ON chat = id
      WHERE coalesce(seq, 0) < (SELECT max(seq) FROM events WHERE events.chat = id)`
    for (const { id } of this.db.all<{ id: string }>(sql)) this.behind.add(id)
    this.surveyed = true
  }

  private catchUpSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined
      this.catchUp(false).catch((err: unknown) => this.log.warn({ err }, 'Indexing failed'))
    }, SETTLE_MS).unref()
  }

  /** A running turn's text still grows, so it is read only for a search, and anew each time. */
  private async catchUp(whole: boolean): Promise<void> {
    if (!this.surveyed) this.survey()
    for (const chat of this.behind) {
      while (!this.stopped && this.indexTurns(chat)) await breathe()
      if (this.stopped) return
      const [cursor, end] = [this.cursor(chat), this.journal.lastSeq(chat)]
      const inTurn = (this.journal.latest(chat, 'turn_start')?.seq ?? 0) > cursor
      if (inTurn && !whole) continue
      this.index(chat, cursor, end, inTurn ? cursor : end)
      this.behind.delete(chat)
    }
  }

  /** Returns whether any turns had ended since the cursor. */
  private indexTurns(chat: string): boolean {
    const cursor = this.cursor(chat)
    const last = this.pages.turnEnd(chat, this.journal.lastSeq(chat))
    if (last <= cursor) return false
    const batch = this.pages.turnEnd(chat, cursor + BATCH_EVENTS)
    const end = batch > cursor ? batch : last
    this.index(chat, cursor, end, end)
    return true
  }

  private index(chat: string, after: number, upTo: number, cursor: number): void {
    const { items, waiting } = this.pages.fold(chat, after, upTo)
    this.db.transaction(() => {
      for (const item of [...items, ...waiting]) this.store(chat, item)
      this.db.run('REPLACE INTO searched VALUES (?, ?)', chat, cursor)
    })
  }

  private store(chat: string, item: Item): void {
    if (item.type !== 'prompt' && item.type !== 'text') return
    const author = item.type === 'prompt' ? item.author : AGENT
    const sql = `INSERT INTO messages (chat, seq, at, author, text) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET text = excluded.text WHERE text != excluded.text RETURNING id`
    const changed = this.db.get<{ id: number }>(
      sql,
      chat,
      item.seq,
      item.at,
      author.name,
      item.text,
    )
    if (changed)
      this.db.run('REPLACE INTO search (rowid, text) VALUES (?, ?)', changed.id, spaced(item.text))
  }

  private cursor(chat: string): number {
    return this.db.get<{ seq: number }>('SELECT seq FROM searched WHERE chat = ?', chat)?.seq ?? 0
  }
}

/** Words, and phrases in straight or curled quotes. */
function termsOf(words: string): string[] {
  return [...words.replace(/\p{Cc}/gu, ' ').matchAll(/["“”]([^"“”]+)["“”]|[^\s"“”]+/g)]
    .map(([word, phrase]) => phrase ?? word)
    .filter((term) => /[\p{L}\p{N}]/u.test(term))
    .slice(0, MAX_TERMS)
}

function plain(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()
}

function spaced(text: string): string {
  return text.normalize().replace(UNSPACED, ' $& ')
}

function excerptOf(text: string, terms: string[]): string {
  const first = text.search(new RegExp(terms.map((term) => RegExp.escape(term)).join('|'), 'iu'))
  const start = Math.max(0, first - BEFORE_CHARS)
  const around = text
    .slice(start, start + 2 * EXCERPT_CHARS)
    .toWellFormed()
    .replace(MARKUP, '')
  return oneLine(start ? `…${around.replace(/^\S{0,15}\s/, '')}` : around, EXCERPT_CHARS)
}
