import type { Cards } from '../cards/cards.ts'
import type { Chats } from '../chat/chats.ts'
import type { Journal } from '../chat/journal.ts'
import type { NewPrompt, Queue } from '../chat/queue.ts'
import type { Speaker } from '../chat/turns.ts'
import type { Database } from '../store/database.ts'
import { count, oneLine } from '../text.ts'
import { isUnchecked } from '../undo/receipts.ts'

const HOW = `Work toward it now. You are given further turns until it is met.
When you have checked that it is met, end your answer with a line that says only: GOAL MET
If you cannot go on without a person, say why, and end with a line that says only: GOAL BLOCKED`
const UNCHECKED = `It is not met until the project's checks have run on your latest changes. Run them.`

export interface Goal {
  objective: string
  speaker: Speaker
  /** How many turns it may take, and how many it has been given. */
  turns: number
  used: number
  /** The journal's cursor when it was set. */
  since: number
}

export interface GoalParts {
  db: Database
  chats: Chats
  cards: Cards
  queue: Queue
  journal: Journal
}

/** Objectives that a chat works toward, turn after turn. */
export class Goals {
  constructor(private readonly parts: GoalParts) {}

  get(chat: string): Goal | undefined {
    const row = this.parts.db.get<{ json: string }>('SELECT json FROM goals WHERE chat = ?', chat)
    return row && (JSON.parse(row.json) as Goal)
  }

  chats(): string[] {
    return this.parts.db.all<{ chat: string }>('SELECT chat FROM goals').map(({ chat }) => chat)
  }

  /** Returns its first prompt, for the caller to send. */
  set(chat: string, given: Pick<Goal, 'objective' | 'speaker' | 'turns'>): NewPrompt {
    const goal = { ...given, used: 0, since: this.parts.journal.lastSeq(chat) }
    return { ...this.nextPrompt(chat, goal), text: `Goal: ${goal.objective}` }
  }

  /** Returns whether there was one. */
  end(chat: string, how: string): boolean {
    const { db, journal } = this.parts
    const goal = this.get(chat)
    if (!goal) return false
    db.transaction(() => {
      db.run('DELETE FROM goals WHERE chat = ?', chat)
      const name = `The goal “${oneLine(goal.objective, 80)}”`
      journal.say(chat, 'info', `${name} ${how}, after ${count(goal.used, 'turn')}.`)
    })
    return true
  }

  /** Between turns: ends the goal, or queues its next turn. People's messages and cards come first. */
  advance(chat: string): void {
    const { db, chats, queue, cards, journal } = this.parts
    const goal = this.get(chat)
    if (!goal || queue.size(chat) || cards.open(chat).some(({ kind }) => kind !== 'continue'))
      return
    const outcome = journal.latest(chat, 'turn_end')?.outcome
    // The card that offers to continue is for a person: trying again would fail again.
    if (outcome === 'failed' || outcome === 'parked') return
    if (outcome === 'stopped') return void this.end(chat, 'has been stopped')

    const claim = this.lastClaim(chat)
    const receipt = journal.latest(chat, 'receipt')
    const isOwn = receipt !== undefined && receipt.seq > goal.since
    const check = isOwn ? receipt.receipt.check : undefined
    const isOwed = isOwn && chats.get(chat).trust === 'auto' && isUnchecked(journal, chat)
    const failure =
      check?.state === 'failed' && `It is not met while the project's checks fail.\n${check.report}`
    const unmet = failure || (isOwed ? UNCHECKED : undefined)
    if (claim === 'BLOCKED') return void this.end(chat, 'cannot go on without you')
    // What the agent took for done may have been discarded in review since.
    const isChanged =
      (journal.latest(chat, 'undo')?.seq ?? 0) > (journal.latest(chat, 'turn_start')?.seq ?? 0)
    if (claim === 'MET' && !unmet && !isChanged) {
      const proof = check?.state === 'passed' ? ' and the checks pass' : ''
      return void this.end(chat, `is met, says the agent${proof}`)
    }
    if (goal.used >= goal.turns) return void this.end(chat, 'is not met, and has no turns left')
    db.transaction(() => {
      cards.withdrawAll(chat, 'continue', 'the goal goes on.')
      queue.add(chat, this.nextPrompt(chat, goal, unmet))
    })
  }

  private nextPrompt(chat: string, before: Goal, unmet?: string): NewPrompt {
    const goal = { ...before, used: before.used + 1 }
    this.parts.db.run('REPLACE INTO goals VALUES (?, ?)', chat, JSON.stringify(goal))
    const { objective, speaker, used, turns } = goal
    return {
      author: speaker,
      speaker,
      text: `Go on with the goal (turn ${used} of ${turns}).`,
      forAgent: [
        `This is turn ${used} of ${turns} toward this goal:\n${objective}`,
        unmet ?? [],
        HOW,
      ]
        .flat()
        .join('\n\n'),
    }
  }

  private lastClaim(chat: string): string | undefined {
    const { journal } = this.parts
    const { items } = journal.transcript(chat, journal.latest(chat, 'turn_start')?.seq ?? 0)
    const answer = items.flatMap((item) =>
      item.type === 'text' && !item.parent ? [item.text] : [],
    )
    const lastLine = answer.join('\n').trim().split('\n').at(-1) ?? ''
    return /^\W*GOAL (MET|BLOCKED)\W*$/i.exec(lastLine)?.[1]?.toUpperCase()
  }
}
