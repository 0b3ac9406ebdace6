import { EventEmitter } from 'node:events'
import type { Trust } from '../../policy/contract.ts'
import { Refusal } from '../errors.ts'
import { newId } from '../ids.ts'
import type { Settings } from '../settings/settings.ts'
import type { Database } from '../store/database.ts'
import { oneLine } from '../text.ts'
import type { ChatSummary, Listing, OptionKind } from './events.ts'

const TITLE_CHARS = 80
const NOTE_CHARS = 20_000

/** What the agent remembers. With no session, it starts afresh with a recap. */
export interface Conversation {
  session: string | null
  /** The agent's id for a prompt. When it next wakes, the session is cut short before that. */
  rewindTo: string | null
}

export interface Chat extends Conversation {
  id: string
  title: string | null
  agent: string
  origin: string | null
  project: string | null
  direct: number
  workspace: string | null
  trust: Trust
  /** What the agent has yet to be told. */
  note: string | null
  turns: number
  inTurn: number
  credits: number
  context: number | null
}

export type Picked = Partial<Record<OptionKind, string>>

export interface ChatFilter {
  /** Only the chats that began in this place. */
  origin?: string
  id?: string
  /** Only the chats that come after this one in the list. */
  after?: string
  archived?: boolean
  limit: number
}

const FLAGS = ['pinned', 'archived', 'unread', 'unapplied'] as const
type Row = Omit<ChatSummary, (typeof FLAGS)[number]> & Record<(typeof FLAGS)[number], number>

const SUMMARY = `
  SELECT id, title, agent, trust, createdAt, activeAt, ${FLAGS.join()},
    (SELECT channel FROM places WHERE key = origin) AS channel,
    CASE
      WHEN deleted THEN 'deleted'
      WHEN EXISTS (SELECT 1 FROM cards WHERE chat = chats.id AND state = 'open') THEN 'needs_you'
      WHEN inTurn OR EXISTS (SELECT 1 FROM queue WHERE chat = chats.id) THEN 'working'
      ELSE 'idle'
    END AS state
  FROM chats`

/** The stored facts about each chat. */
export class Chats extends EventEmitter<{
  change: [chat: string]
  moved: [from: string, to: string]
}> {
  constructor(
    private readonly db: Database,
    private readonly settings: Settings,
  ) {
    super()
    this.setMaxListeners(0)
  }

  create(agent: string, origin?: string): string {
    const id = newId()
    const sql = `INSERT INTO chats (id, agent, origin, trust, createdAt, activeAt)
      VALUES (?1, ?2, ?3, ?4, ?5, ?5)`
    this.db.run(sql, id, agent, origin ?? null, this.settings.core.trust, Date.now())
    this.touch(id)
    return id
  }

  get(id: string): Chat {
    return this.db.get<Chat>('SELECT * FROM chats WHERE id = ? AND NOT deleted', id) ?? missing()
  }

  has(id: string): boolean {
    return this.db.get('SELECT 1 FROM chats WHERE id = ? AND NOT deleted', id) !== undefined
  }

  /** Of a deleted chat too. */
  summary(id: string): ChatSummary {
    return fromRow(this.db.get<Row>(`${SUMMARY} WHERE id = ?`, id) ?? missing())
  }

  /** The pinned first, and then the most recently active. */
  list({ origin, id, after, archived, limit }: ChatFilter): ChatSummary[] {
    const given = Object.entries({
      'origin = ?': origin || null,
      'id = ?': id || null,
      'archived = ?': asNumber(archived),
      '(pinned, activeAt, id) < (SELECT pinned, activeAt, id FROM chats WHERE id = ?)':
        after || null,
    }).filter(([, value]) => value !== null)
    const where = ['NOT deleted', ...given.map(([condition]) => condition)].join(' AND ')
    const sql = `${SUMMARY} WHERE ${where} ORDER BY pinned DESC, activeAt DESC, id DESC LIMIT ?`
    return this.db.all<Row>(sql, ...given.map(([, value]) => value), limit).map(fromRow)
  }

  /** For what must not happen while the agent is at work. */
  requireBetweenTurns(id: string): void {
    if (this.get(id).inTurn)
      throw new Refusal('conflict', 'A turn is running. Try again once it has ended.')
  }

  inTurn(): string[] {
    return this.db.all<{ id: string }>('SELECT id FROM chats WHERE inTurn').map((row) => row.id)
  }

  picked(id: string): Picked {
    const row = this.db.one<{ picked: string }>('SELECT picked FROM chats WHERE id = ?', id)
    return JSON.parse(row.picked) as Picked
  }

  setPicked(id: string, picked: Picked): void {
    this.db.run('UPDATE chats SET picked = ? WHERE id = ?', JSON.stringify(picked), id)
  }

  setTitle(id: string, title: string): void {
    const sql = 'UPDATE chats SET title = ? WHERE id = ? AND NOT named'
    this.db.run(sql, oneLine(title, TITLE_CHARS), id)
    this.touch(id)
  }

  /** It keeps its place among the recently active. */
  setListing(id: string, { title, ...flags }: Listing): void {
    const sql = `UPDATE chats SET title = coalesce(?2, title), named = named OR ?2 NOT NULL,
      pinned = coalesce(?3, pinned), archived = coalesce(?4, archived), unread = coalesce(?5, unread)
      WHERE id = ?1`
    const values = [flags.pinned, flags.archived, flags.unread].map(asNumber)
    this.db.run(sql, id, title === undefined ? null : oneLine(title, TITLE_CHARS), ...values)
    this.announce(id)
  }

  /** A chat that works directly in its project has nothing to apply. */
  setUnapplied(id: string, unapplied: boolean): void {
    const sql = 'UPDATE chats SET unapplied = ?1 WHERE id = ?2 AND unapplied != ?1 AND NOT direct'
    if (this.db.run(sql, Number(unapplied), id)) this.announce(id)
  }

  /** A person is about to change the workspace, which then counts as in use and as unapplied. */
  noteWork(id: string): void {
    this.setUnapplied(id, true)
    this.touch(id)
  }

  setAgent(id: string, agent: string): void {
    this.db.run("UPDATE chats SET agent = ?, picked = '{}' WHERE id = ?", agent, id)
    this.touch(id)
  }

  inWorkspace(workspace: string): string {
    return this.db.get<Chat>('SELECT id FROM chats WHERE workspace = ?', workspace)?.id ?? missing()
  }

  /** What is said in a chat after the place of its origin has left it is not for that place to read. */
  takeOver(id: string, person: string, place?: string): void {
    const sql = `UPDATE chats SET origin = ?3 WHERE id = ?1
      AND EXISTS (SELECT 1 FROM places WHERE key = origin AND chat IS NOT ?1 AND person IS NOT ?2)`
    this.db.run(sql, id, person, place ?? null)
  }

  moveOrigin(from: string, to: string): void {
    this.db.run('UPDATE chats SET origin = ? WHERE origin = ?', to, from)
    this.emit('moved', from, to)
  }

  setProject(id: string, project: string | null, direct: boolean): void {
    this.db.run(
      'UPDATE chats SET project = ?, direct = ? WHERE id = ?',
      project,
      Number(direct),
      id,
    )
  }

  setWorkspace(id: string, workspace: string): void {
    this.db.run('UPDATE chats SET workspace = ? WHERE id = ? AND NOT deleted', workspace, id)
  }

  setSession(id: string, session: string | null, rewindTo: string | null = null): void {
    const sql = `UPDATE chats SET session = ?1, rewindTo = ?2,
      context = iif(?1 IS NULL OR ?2 NOT NULL, NULL, context) WHERE id = ?3`
    this.db.run(sql, session, rewindTo, id)
  }

  setTrust(id: string, trust: Trust): void {
    this.db.run('UPDATE chats SET trust = ? WHERE id = ?', trust, id)
    this.touch(id)
  }

  /** Adds to what goes ahead of the next prompt. */
  addNote(id: string, text: string): void {
    this.setNote(id, [this.get(id).note ?? [], text].flat().join('\n').slice(-NOTE_CHARS))
  }

  setNote(id: string, note: string | null): void {
    this.db.run('UPDATE chats SET note = ? WHERE id = ?', note, id)
  }

  noteUsage(id: string, { credits = 0, context }: { credits?: number; context?: number }): void {
    const sql =
      'UPDATE chats SET credits = credits + ?, context = coalesce(?, context) WHERE id = ?'
    this.db.run(sql, credits, context ?? null, id)
  }

  beginTurn(id: string): void {
    const sql = `UPDATE chats SET turns = turns + 1, inTurn = 1, unread = 0, archived = 0
      WHERE id = ?`
    this.db.run(sql, id)
    this.touch(id)
  }

  endTurn(id: string): void {
    this.db.run('UPDATE chats SET inTurn = 0, unread = 1 WHERE id = ?', id)
    this.touch(id)
  }

  /** Moves the chat to the top of the list, and tells whoever watches the list. */
  touch(id: string): void {
    this.db.run('UPDATE chats SET activeAt = ? WHERE id = ?', Date.now(), id)
    this.announce(id)
  }

  announce(id: string): void {
    // After the caller's transaction, so that nobody hears of what is not stored.
    queueMicrotask(() => this.emit('change', id))
  }
}

function fromRow(row: Row): ChatSummary {
  const flags = FLAGS.map((flag) => [flag, row[flag] === 1])
  return { ...row, ...Object.fromEntries(flags) } as ChatSummary
}

function asNumber(flag: boolean | undefined): number | null {
  return flag === undefined ? null : Number(flag)
}

function missing(): never {
  throw new Refusal('not_found', 'There is no such chat.')
}
