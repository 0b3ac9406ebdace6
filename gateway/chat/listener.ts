import type { Asking, Update } from '../agent/contract.ts'
import type { Listener } from '../agent/incoming.ts'
import { choiceOf } from '../cards/cards.ts'
import { fingerprint } from '../cards/grants.ts'
import { AGENT, POSTERN, type Answer, type Card, type Question } from './events.ts'
import type { NewPrompt } from './queue.ts'
import type { Turn, TurnParts } from './turn.ts'

const MAX_OPEN_CARDS = 50

/** What a listener needs of its chat. */
export interface Listened {
  turn(): Turn | undefined
  send(prompt: NewPrompt): void
  /** Keeps the agent awake until `work` is done, and has /stop cancel it. */
  hold<Result>(work: Promise<Result>): Promise<Result>
}

/** Writes what one agent process says into its chat's journal, and puts its questions on cards. */
export class ChatListener implements Listener {
  private readonly waiting = new Map<Card, Asking>()
  private readonly gone = new AbortController()

  constructor(
    private readonly chat: string,
    private readonly owner: Listened,
    private readonly parts: TurnParts,
  ) {}

  update(update: Update): void {
    const { chats, journal } = this.parts
    const turn = this.owner.turn()
    switch (update.type) {
      case 'steered': {
        const grants = turn?.steering.read(update.id)?.grants
        if (grants) turn?.grants.add(grants)
        return
      }
      case 'settled':
        return this.withdraw('the agent no longer waits for it.', update.toolId)
      case 'own_turn':
        return void this.owner.hold(update.ended)
      case 'title':
        chats.setTitle(this.chat, update.title)
        break
      case 'usage':
        chats.noteUsage(this.chat, update)
        break
      case 'text':
      case 'thought':
      case 'tool':
        if (turn) turn.begun = true
        break
      default:
    }
    journal.stream(this.chat, update)
  }

  async ask(asking: Asking): Promise<Answer | undefined> {
    const { question } = asking
    const turn = this.owner.turn()
    if (this.gone.signal.aborted) return never()
    if (!question || turn?.cutShort) return undefined
    if (this.takeGrant(question)) return this.allowAgain(question)
    if (this.waiting.size >= MAX_OPEN_CARDS) {
      const text = `The agent has ${MAX_OPEN_CARDS} cards open, so a further request was refused.`
      this.update({ type: 'notice', level: 'warning', text })
      return undefined
    }

    const raised = this.raise(question)
    this.waiting.set(raised, asking)
    const card = await this.owner.hold(this.parts.cards.closed(raised, this.gone.signal))
    this.waiting.delete(raised)
    if (card.state === 'open') return never()
    const { answer } = card
    if (answer?.text && choiceOf(card)?.effect === 'deny' && !asking.carriesReason) {
      const forAgent = `I denied your last request. The reason: ${answer.text}`
      this.owner.send({ author: answer.by, text: answer.text, forAgent })
    }
    return answer
  }

  /** Withdraws the cards that this process waits on, or those of one call. */
  withdraw(reason: string, toolId?: string): void {
    for (const [card, asking] of this.waiting) {
      if (toolId === undefined || asking.toolId === toolId) this.parts.cards.withdraw(card, reason)
    }
  }

  /** The process has gone. Its cards stay open, and an answer to one now starts a new turn. */
  leave(): void {
    this.gone.abort()
    this.waiting.clear()
  }

  /** The agent may ask again before it has been told of a late Allow. Then it needs no telling. */
  private takeGrant(question: Question): boolean {
    const wanted = fingerprint(question)
    if (this.owner.turn()?.grants.delete(wanted)) return true
    const untold = this.parts.queue.waiting(this.chat).find(({ grants }) => grants === wanted)
    if (untold) this.parts.queue.mark(untold, 'joined')
    return untold !== undefined
  }

  private raise(question: Question): Card {
    const { cards } = this.parts
    for (const earlier of cards.open(this.chat)) {
      if (cards.isAwaited(earlier) || fingerprint(earlier) !== fingerprint(question)) continue
      cards.withdraw(earlier, 'the agent has asked again.')
    }
    return cards.raise(this.chat, question, AGENT)
  }

  private allowAgain({ choices }: Question): Answer {
    const text = 'The agent made exactly the call that was allowed, so it was not asked again.'
    this.parts.journal.write(this.chat, POSTERN, { type: 'notice', level: 'info', text })
    return { choice: choices.find((choice) => choice.effect === 'allow')?.id }
  }
}

/** A card that is still open gets no reply at all, since even a no can change files. */
function never(): Promise<never> {
  return new Promise(() => undefined)
}
