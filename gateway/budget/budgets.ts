import { EventEmitter } from 'node:events'
import type { Audit } from '../access/audit.ts'
import { choiceOf } from '../cards/answer.ts'
import type { Cards } from '../cards/cards.ts'
import { CONTINUE } from '../cards/late.ts'
import type { Chats } from '../chat/chats.ts'
import { POSTERN, type Author, type Card, type Question } from '../chat/events.ts'
import type { Journal } from '../chat/journal.ts'
import type { Queue } from '../chat/queue.ts'
import type { Turns } from '../chat/turns.ts'
import type { Settings } from '../settings/settings.ts'
import type { Database } from '../store/database.ts'
import { count, credits } from '../text.ts'
import { payerOf, type Spend } from './spend.ts'

/** One limit, as it stands for a chat and a person. */
export interface Budget {
  key: string
  /** Under which a card's raise is stored. It names the limit as set, and so ends with that. */
  raiseKey: string
  /** Such as `This chat`. */
  name: string
  used: number
  /** Zero for none. */
  limit: number
  /** What a card would add. */
  step: number
}

/** What a budget card is about. One for the time limit has no `key`. */
interface About {
  key?: string
  person: Author
  /** Whether it cut a turn short, which then has to be taken up again. */
  paused: boolean
}

export interface BudgetParts {
  db: Database
  chats: Chats
  turns: Turns
  cards: Cards
  queue: Queue
  journal: Journal
  spend: Spend
  settings: Settings
  audit: Audit
}

/** Holds work back at a limit, until an owner raises it. */
export class Budgets extends EventEmitter<{ change: [] }> {
  constructor(private readonly parts: BudgetParts) {
    super()
    parts.cards.on('answered', (card) => this.raise(card))
    parts.settings.on('change', () => this.emit('change'))
  }

  /** They count for whoever the chat's latest turn was for. */
  charge(chat: string, amount: number): void {
    const { db, turns, spend } = this.parts
    const turn = turns.latest(chat)
    db.transaction(() => {
      if (turn) turns.addCredits(turn, amount)
      spend.add(chat, turn?.speaker ?? POSTERN, { credits: amount })
    })
  }

  /** An agent that is killed never reports its turn's cost. Counted as none, it would pass every limit. */
  chargeUnreported(chat: string): void {
    const { db, chats, turns, spend, journal } = this.parts
    const amount = spend.usualTurn(chats.get(chat).agent)
    if (!amount || turns.latest(chat)?.credits) return
    db.transaction(() => {
      chats.noteUsage(chat, { credits: amount })
      this.charge(chat, amount)
      journal.write(chat, POSTERN, { type: 'usage', credits: amount })
      const text = `The agent ended before it told this turn’s cost. It counts as ${credits(amount)}, the mean of recent turns.`
      journal.say(chat, 'info', text)
    })
  }

  of(chat: string, person: Author): Budget[] {
    const { chats, settings, spend } = this.parts
    const { chatCredits, personCredits } = settings.core
    const key = `chat:${chat}`
    const limit = this.stored(key) ?? chatCredits
    const ofChat = this.budget(key, 'This chat', chats.get(chat).credits, limit)
    const { day, own } = spend.today(person.id)
    return [
      { ...ofChat, step: Math.min(limit, chatCredits || limit) },
      this.budget(`${day}:${payerOf(person.id)}`, `${person.name}, today`, own, personCredits),
      this.today(),
    ]
  }

  today(): Budget {
    const { day, all } = this.parts.spend.today('')
    return this.budget(day, 'Everyone, today', all, this.parts.settings.core.dayCredits)
  }

  setForChat(chat: string, limit: number, by: Author): void {
    this.parts.db.run('DELETE FROM limits WHERE key GLOB ?', `chat:${chat}@*`)
    this.store(`chat:${chat}`, limit, by)
  }

  /** The card that must be answered before more is spent, if a limit has been reached. */
  cardFor(chat: string, { id, name }: Author, paused: boolean): Question | undefined {
    const budget = this.of(chat, { id, name }).find(isReached)
    if (!budget) return undefined
    const text = `${budget.name}: ${credits(budget.used)} used, of ${budget.limit}.`
    const about = { key: budget.key, person: { id, name }, paused }
    return question('A credit limit has been reached', text, credits(budget.step), about)
  }

  timeCard(minutes: number): Question {
    const time = count(minutes, 'minute')
    const text = `The turn has worked for ${time}, not counting its waits for cards.`
    return question('The time limit has been reached', text, time, {
      person: POSTERN,
      paused: true,
    })
  }

  /** Whether the chat's next prompt must wait. If so, a card is open. */
  holds(chat: string): boolean {
    const { cards, queue, turns } = this.parts
    for (const card of cards.open(chat).filter(({ kind }) => kind === 'budget')) {
      const { key, person } = aboutOf(card)
      if (!key || this.of(chat, person).some((each) => each.key === key && isReached(each)))
        return true
      cards.withdraw(card, 'the limit no longer holds it back.')
      this.resume(card, POSTERN)
    }
    const [next] = queue.waiting(chat)
    const person = next && (next.speaker ?? turns.latest(chat)?.speaker ?? next.author)
    const card = person && this.cardFor(chat, person, false)
    if (card) cards.raise(chat, card)
    return card !== undefined
  }

  /** A new message begins a new turn, with all of its time before it. */
  forgetTimeCard(chat: string): void {
    const { cards } = this.parts
    for (const card of cards.open(chat)) {
      if (card.kind === 'budget' && !aboutOf(card).key)
        cards.withdraw(card, 'the chat has moved on.')
    }
  }

  overshoot(): string {
    const { maxAgents, turnMinutes } = this.parts.settings.core
    const dearest = this.parts.spend.dearestTurn()
    return [
      `Credits are known only when a turn ends. So a chat can pass its limit by one turn, and a day or a person by ${count(maxAgents, 'turn')} running at once.`,
      turnMinutes
        ? `A turn works for ${count(turnMinutes, 'minute')} at most.`
        : 'Turns have no time limit.',
      dearest ? `The dearest so far cost ${credits(dearest)}.` : [],
    ]
      .flat()
      .join(' ')
  }

  private raise(card: Card): void {
    if (card.kind !== 'budget' || !card.answer || choiceOf(card)?.effect !== 'allow') return
    const { key, person } = aboutOf(card)
    const budget = this.of(card.chat, person).find((each) => each.key === key)
    if (budget && isReached(budget))
      this.store(
        budget.raiseKey,
        Math.ceil(100 * (budget.used + budget.step)) / 100,
        card.answer.by,
      )
    this.resume(card, card.answer.by)
  }

  private resume(card: Card, author: Author): void {
    const { queue } = this.parts
    if (aboutOf(card).paused && !queue.size(card.chat))
      queue.add(card.chat, { author, text: CONTINUE })
  }

  private budget(key: string, name: string, used: number, set: number): Budget {
    const raiseKey = `${key}@${set}`
    return { key, raiseKey, name, used, step: set, limit: this.stored(raiseKey) ?? set }
  }

  private stored(key: string): number | undefined {
    const sql = 'SELECT credits FROM limits WHERE key = ?'
    return this.parts.db.get<{ credits: number }>(sql, key)?.credits
  }

  private store(key: string, limit: number, by: Author): void {
    this.parts.db.run('REPLACE INTO limits VALUES (?, ?)', key, limit)
    this.parts.audit.record('limit.set', by, { key, limit })
    this.emit('change')
  }
}

function isReached({ used, limit }: Budget): boolean {
  // Ten times a tenth falls just short of one.
  return limit > 0 && used >= limit - 1e-9
}

function aboutOf({ about }: Card): About {
  return about ? (JSON.parse(about) as About) : { person: POSTERN, paused: false }
}

function question(title: string, text: string, more: string, about: About): Question {
  return {
    kind: 'budget',
    title,
    text: `${text} The work waits for an owner.`,
    about: JSON.stringify(about),
    choices: [
      { id: 'allow', label: `Allow ${more} more`, effect: 'allow' },
      { id: 'deny', label: 'Deny', effect: 'deny' },
    ],
  }
}
