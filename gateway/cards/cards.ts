import { EventEmitter } from 'node:events'
import type { Audit } from '../access/audit.ts'
import type { Person } from '../access/people.ts'
import type { Chats } from '../chat/chats.ts'
import {
  POSTERN,
  type Answer,
  type Author,
  type Card,
  type Question,
  type WaitingCard,
} from '../chat/events.ts'
import type { Journal } from '../chat/journal.ts'
import { Refusal } from '../errors.ts'
import { newId } from '../ids.ts'
import type { Database } from '../store/database.ts'
import { answered, checkFile, checkRight } from './answer.ts'
import { shown } from './reveal.ts'

const LISTED = 500

interface CardEvents {
  /** A card was raised, marked or closed. Sent within its transaction, with the card as it is shown. */
  change: [card: Card]
  /** A card was answered. Within the transaction too. */
  answered: [card: Card]
  /** A card was answered, and nothing in this process waits for that. Within the transaction too. */
  unawaited: [card: Card]
}

/** Stored questions. They outlive whoever asked, and no time limit answers them. */
export class Cards extends EventEmitter<CardEvents> {
  private readonly waiters = new Map<string, (card: Card) => void>()

  constructor(
    private readonly db: Database,
    private readonly journal: Journal,
    private readonly chats: Chats,
    private readonly audit: Audit,
  ) {
    super()
  }

  raise(chat: string, question: Question, by: Author = POSTERN): Card {
    return this.save({ ...question, id: newId(16), chat, state: 'open' }, by)
  }

  /** Resolves with the card once it is answered or withdrawn, or as it is when `signal` aborts. */
  closed(card: Card, signal?: AbortSignal): Promise<Card> {
    return new Promise((resolve) => {
      const leave = (): void => settle(card)
      const settle = (latest: Card): void => {
        this.waiters.delete(card.id)
        signal?.removeEventListener('abort', leave)
        resolve(latest)
      }
      this.waiters.set(card.id, settle)
      if (signal?.aborted) leave()
      else signal?.addEventListener('abort', leave)
    })
  }

  isAwaited(card: Card): boolean {
    return this.waiters.has(card.id)
  }

  find(id: string): Card | undefined {
    const row = this.db.get<{ json: string }>('SELECT json FROM cards WHERE id = ?', id)
    return row && (JSON.parse(row.json) as Card)
  }

  get(id: string): Card {
    const card = this.find(id)
    if (!card) throw new Refusal('not_found', 'There is no such card, so nothing was changed.')
    return card
  }

  open(chat: string): Card[] {
    const sql = "SELECT json FROM cards WHERE chat = ? AND state = 'open' ORDER BY rowid"
    return this.db.all<{ json: string }>(sql, chat).map((row) => JSON.parse(row.json) as Card)
  }

  /** The number of the turn that raised it, if one did. */
  turnOf({ id }: Card): number | null {
    return this.db.one<{ turn: number | null }>('SELECT turn FROM cards WHERE id = ?', id).turn
  }

  isOpenIn(chat: string, turn: number): boolean {
    const sql = "SELECT 1 FROM cards WHERE chat = ? AND state = 'open' AND turn = ?"
    return this.db.get(sql, chat, turn) !== undefined
  }

  /** The open cards of every chat, as they are shown. The oldest first. */
  waiting(): WaitingCard[] {
    const sql = `SELECT json, raisedAt, title AS chatTitle FROM cards INDEXED BY cards_open
      JOIN chats ON chats.id = chat WHERE state = 'open' ORDER BY cards.rowid LIMIT ${LISTED}`
    return this.db
      .all<{ json: string; raisedAt: number; chatTitle: string | null }>(sql)
      .map(({ json, ...rest }) => ({ ...shown(JSON.parse(json) as Card), ...rest }))
  }

  /** The one way to answer a card, whatever the channel. */
  answer(id: string, person: Person, given: Answer): Card {
    return this.close(answered(this.get(id), person, given), person)
  }

  /** Marks one file of an open review. With no `keep`, it gets the other mark. */
  mark(id: string, person: Person, position: number, keep?: boolean): Card {
    const card = this.get(id)
    checkRight(card, person)
    checkFile(card, position)
    const files = card.files?.map((file, each) =>
      each === position ? { ...file, keep: keep ?? !file.keep } : file,
    )
    return this.save({ ...card, files }, person)
  }

  withdraw({ id }: Card, reason: string, by: Author = POSTERN): void {
    const card = this.get(id)
    if (card.state !== 'open') return
    this.close({ ...card, state: 'withdrawn', verdict: `Withdrawn: ${reason}` }, by)
  }

  withdrawAll(chat: string, kind: Card['kind'], reason: string): void {
    for (const card of this.open(chat)) if (card.kind === kind) this.withdraw(card, reason)
  }

  private close(card: Card, by: Author): Card {
    const waiter = this.waiters.get(card.id)
    this.db.transaction(() => {
      this.save(card, by)
      const { id, chat, kind, title, command, paths = card.diffs?.map(({ path }) => path) } = card
      const decision = { choice: card.answer?.choice, text: card.answer?.text }
      this.audit.record(`card.${card.state}`, by, {
        card: id,
        chat,
        kind,
        title,
        command,
        paths,
        ...decision,
      })
      if (card.answer) this.emit('answered', card)
      if (!waiter && card.answer) this.emit('unawaited', card)
    })
    waiter?.(card)
    return card
  }

  private save(card: Card, by: Author): Card {
    this.db.transaction(() => {
      const sql = `INSERT INTO cards SELECT ?, id, ?, ?, iif(inTurn, turns, NULL), ? FROM chats WHERE id = ?
        ON CONFLICT DO UPDATE SET state = excluded.state, json = excluded.json`
      this.db.run(sql, card.id, card.state, JSON.stringify(card), Date.now(), card.chat)
      this.journal.write(card.chat, by, { type: 'card', card: shown(card) })
      this.chats.touch(card.chat)
      this.emit('change', shown(card))
    })
    return card
  }
}
