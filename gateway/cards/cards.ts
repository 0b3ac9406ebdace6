import { EventEmitter } from 'node:events'
import type { Audit } from '../access/audit.ts'
import { requireApprover, type Person } from '../access/people.ts'
import type { Chats } from '../chat/chats.ts'
import {
  POSTERN,
  type Answer,
  type Author,
  type Card,
  type Choice,
  type Question,
} from '../chat/events.ts'
import type { Journal } from '../chat/journal.ts'
import { Refusal } from '../errors.ts'
import { newId } from '../ids.ts'
import type { Database } from '../store/database.ts'

const ANSWER_CHARS = 4000

interface CardEvents {
  /** A card was raised or closed. Sent within its transaction, with the card as it is shown. */
  change: [card: Card]
  /** A card was answered, and nothing in this process waits for that. Within the transaction too. */
  unawaited: [card: Card]
}

export function choiceOf(card: Card): Choice | undefined {
  return card.choices.find((choice) => choice.id === card.answer?.choice)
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

  get(id: string): Card {
    const row = this.db.get<{ json: string }>('SELECT json FROM cards WHERE id = ?', id)
    if (!row) throw new Refusal('not_found', 'There is no such card, so nothing was changed.')
    return JSON.parse(row.json) as Card
  }

  open(chat: string): Card[] {
    const sql = "SELECT json FROM cards WHERE chat = ? AND state = 'open' ORDER BY rowid"
    return this.db.all<{ json: string }>(sql, chat).map((row) => JSON.parse(row.json) as Card)
  }

  /** The one way to answer a card, whatever the channel. */
  answer(id: string, person: Person, given: Answer): Card {
    const card = this.get(id)
    if (card.kind === 'permission' || card.kind === 'review') requireApprover(person, 'answer this')
    if (card.state !== 'open') throw new Refusal('conflict', `This card is closed. ${card.verdict}`)

    const text = given.text?.trim() || undefined
    const choice = card.choices.find((each) => each.id === given.choice)
    if (!choice && !(card.typed && text && given.choice === undefined)) {
      const ids = card.choices.map((each) => each.id).join(', ')
      throw new Refusal('invalid', `That is not an answer to this card. Its choices are: ${ids}.`)
    }
    if (choice && text && choice.effect !== 'deny') {
      throw new Refusal('invalid', 'Only a Deny can carry a reason.')
    }
    if (text && text.length > ANSWER_CHARS) {
      throw new Refusal('too_large', `An answer can be at most ${ANSWER_CHARS} characters long.`)
    }

    const by = { id: person.id, name: person.name }
    const verdict = verdictOf(card, choice, text, by)
    const answer = { choice: choice?.id, text, by }
    return this.close({ ...card, state: 'answered', answer, verdict }, by)
  }

  withdraw(card: Card, reason: string, by: Author = POSTERN): void {
    if (this.get(card.id).state !== 'open') return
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
      if (!waiter && card.answer) this.emit('unawaited', card)
    })
    waiter?.(card)
    return card
  }

  private save(card: Card, by: Author): Card {
    this.db.transaction(() => {
      const sql = `INSERT INTO cards VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET state = excluded.state, json = excluded.json`
      this.db.run(sql, card.id, card.chat, card.state, JSON.stringify(card))
      this.journal.write(card.chat, by, { type: 'card', card: shown(card) })
      this.chats.touch(card.chat)
      this.emit('change', shown(card))
    })
    return card
  }
}

/** A card as people see it: characters that hide or reorder text are spelt out. */
export function shown(card: Card): Card {
  return {
    ...card,
    title: reveal(card.title),
    command: card.command && reveal(card.command),
    input: card.input && reveal(card.input),
    paths: card.paths?.map(reveal),
    diffs: card.diffs?.map(({ path, patch }) => ({
      path: reveal(path),
      patch: reveal(patch.replace(/\r$/gm, '')),
    })),
  }
}

function reveal(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0
    return `⟨U+${code.toString(16).toUpperCase().padStart(4, '0')}⟩`
  })
}

function verdictOf(
  card: Card,
  choice: Choice | undefined,
  text: string | undefined,
  by: Author,
): string {
  if (!choice) return `${by.name} answered: ${text}`
  const reason = text ? `: ${text}` : '.'
  if (card.kind !== 'permission') return `${by.name} chose “${choice.label}”${reason}`
  return `${choice.effect === 'allow' ? 'Allowed' : 'Denied'} by ${by.name}${reason}`
}
