import type { Act, Decision } from '../../policy/contract.ts'
import type { People } from '../access/people.ts'
import { unclear } from '../agent/acts.ts'
import type { Asking } from '../agent/contract.ts'
import type { Pool } from '../agent/pool.ts'
import type { Session } from '../agent/session.ts'
import { choiceOf, choiceTo } from '../cards/answer.ts'
import { fingerprint } from '../cards/late.ts'
import { Judge, type JudgeParts } from '../guard/judge.ts'
import { AGENT, type Answer, type Card, type Question } from './events.ts'
import type { NewPrompt } from './queue.ts'
import type { Turn, TurnParts } from './turn.ts'
import { speakerOnCard } from './turns.ts'

const MAX_OPEN_CARDS = 50
/** For this long after a call that needed no card, the agent counts as working, open cards or not. */
const STIRRING_MS = 60_000

export type QuestionParts = TurnParts & JudgeParts & { pool: Pool; people: People }

/** What questions need of their chat. */
export interface Asker {
  turn(): Turn | undefined
  send(prompt: NewPrompt): void
  /** Keeps the agent awake until `work` is done, and has /stop cancel it. */
  hold<Result>(work: Promise<Result>): Promise<Result>
  /** Only keeps it awake, until the returned function is called. */
  keep(): () => void
}

/** Answers what one agent process asks: by policy where that decides, and otherwise with a card. */
export class Questions {
  private readonly judge: Judge
  private readonly deciding = new Set<Asking>()
  private readonly waiting = new Map<Card, Asking>()
  /** The calls that have been let through, and have not ended. */
  private readonly running = new Set<string>()
  private stirring?: NodeJS.Timeout
  private readonly gone = new AbortController()

  constructor(
    private readonly chat: string,
    private readonly session: Session,
    private readonly owner: Asker,
    private readonly parts: QuestionParts,
  ) {
    this.judge = new Judge(chat, session.workspace, parts)
  }

  async ask(asking: Asking): Promise<Answer | undefined> {
    const { question, toolId } = asking
    if (this.gone.signal.aborted) return never()
    if (!question || this.owner.turn()?.cutShort) return undefined
    if (question.kind !== 'permission') return this.put(asking, question)

    const act = question.act ?? unclear('a call that names no act')
    if (toolId) this.running.delete(toolId)
    const answer = await this.permit(asking, question, act)
    // A subagent is at work only while one of its own calls is.
    if (toolId && answer?.choice === choiceTo('allow', question) && act.capability !== 'other')
      this.running.add(toolId)
    this.review()
    return answer
  }

  offer(about: string, question?: Question): void {
    const { cards } = this.parts
    for (const card of cards.open(this.chat))
      if (card.kind === 'choice' && card.about === about) cards.withdraw(card, 'it is out of date.')
    if (question) cards.raise(this.chat, { ...question, kind: 'choice', about }, AGENT)
  }

  /** Returns whether a credit limit has been reached, which ends the turn. */
  stopAtLimit(turn: Turn | undefined): boolean {
    const limit = turn && this.parts.budgets.cardFor(this.chat, turn.speakers[0], true)
    if (!limit) return false
    turn.pause(limit)
    this.withdraw('a credit limit has been reached.')
    return true
  }

  finished(toolId: string): void {
    if (this.running.delete(toolId)) this.review()
  }

  /** Withdraws all that this process has asked, or what it has asked about one call. */
  withdraw(reason: string, toolId?: string): void {
    const isMeant = (asking: Asking): boolean => toolId === undefined || asking.toolId === toolId
    if (toolId === undefined) this.running.clear()
    for (const asking of this.deciding) if (isMeant(asking)) this.deciding.delete(asking)
    for (const [card, asking] of this.waiting)
      if (isMeant(asking)) this.parts.cards.withdraw(card, reason)
  }

  /** No call that is still being decided on gets a yes or a card. */
  forget(): void {
    this.deciding.clear()
  }

  /** The process has gone. Its cards stay open, and an answer to one now starts a new turn. */
  leave(): void {
    this.gone.abort()
    this.stir(false)
    this.waiting.clear()
    this.judge.close()
  }

  private async permit(asking: Asking, question: Question, act: Act): Promise<Answer | undefined> {
    const { guard, journal } = this.parts
    const turn = this.owner.turn()
    this.deciding.add(asking)
    const decision = await this.judge.decide(act, turn)
    if (this.gone.signal.aborted) return never()
    if (!this.deciding.delete(asking) || turn?.cutShort) return undefined

    if (this.stopAtLimit(turn)) return undefined
    this.stir(decision.effect !== 'ask')
    const deny = (denial: Decision): Answer => {
      this.judge.record(act, turn, denial, { tellsAgent: !asking.carriesReason })
      return { choice: choiceTo('deny', question), text: denial.reason }
    }
    if (decision.effect === 'deny') return deny(decision)
    const allow = { choice: choiceTo('allow', question) }
    const wasAllowed = this.takeGrant(question)
    if (wasAllowed) {
      const reason = 'The agent made exactly the call that was allowed, so it was not asked again.'
      journal.say(this.chat, 'info', reason)
      this.judge.record(act, turn, { effect: 'allow', reason })
      return allow
    }
    if (decision.effect === 'allow' && allow.choice) {
      this.judge.record(act, turn, decision)
      return allow
    }
    const onCard = (card: Card): void => this.judge.record(act, turn, decision, { card: card.id })
    const answer = await this.put(asking, guard.cardFor(this.chat, question, decision), onCard)
    if (answer?.choice && answer.choice !== choiceTo('deny', question)) {
      // A rule may have been added, or a link changed, while the card waited.
      const again = await this.judge.decide(act, turn)
      if (turn?.cutShort) return undefined
      if (again.effect === 'deny') return deny(again)
    }
    // The agent knows nothing of "Always", and goes on asking.
    return answer?.choice?.startsWith('always-') ? allow : answer
  }

  private async put(
    asking: Asking,
    question: Question,
    onCard?: (card: Card) => void,
  ): Promise<Answer | undefined> {
    const { cards, journal } = this.parts
    if (this.waiting.size >= MAX_OPEN_CARDS) {
      const text = `The agent has ${MAX_OPEN_CARDS} cards open, so a further request was refused.`
      journal.say(this.chat, 'warning', text)
      return undefined
    }
    for (const earlier of cards.open(this.chat)) {
      if (cards.isAwaited(earlier) || fingerprint(earlier) !== fingerprint(question)) continue
      cards.withdraw(earlier, 'the agent has asked again.')
    }
    const raised = cards.raise(this.chat, question, AGENT)
    onCard?.(raised)
    this.waiting.set(raised, asking)
    const closing = this.owner.hold(cards.closed(raised, this.gone.signal))
    this.review()
    const card = await closing
    this.waiting.delete(raised)
    if (card.state === 'open') return never()
    if (question.kind !== 'permission') this.review()

    const { answer } = card
    const speaker = answer?.text ? speakerOnCard(this.parts, this.chat, answer.by) : undefined
    this.owner.turn()?.hear(speaker)
    if (answer?.text && choiceOf(card)?.effect === 'deny' && !asking.carriesReason) {
      const forAgent = `I denied your last request. The reason: ${answer.text}`
      this.owner.send({ author: answer.by, speaker, text: answer.text, forAgent })
    }
    return answer
  }

  /** While the agent does nothing but wait for people, its time does not count and its slot may be taken. */
  private review(): void {
    const turn = this.owner.turn()
    if (this.waiting.size && !this.stirring) turn?.clock.pause()
    else turn?.clock.run()
    // An agent's own review is lost with its process, and with it the way to put the files back.
    const cards = [...this.waiting.keys()]
    const isIdle =
      cards.length && !this.running.size && cards.every(({ kind }) => kind !== 'review')
    this.parts.pool.block(this.session, isIdle ? () => this.park() : undefined)
  }

  private stir(isWorking: boolean): void {
    clearTimeout(this.stirring)
    const settle = (): void => {
      this.stirring = undefined
      this.review()
    }
    this.stirring =
      isWorking && this.waiting.size ? setTimeout(settle, STIRRING_MS).unref() : undefined
  }

  private park(): void {
    const turn = this.owner.turn()
    if (turn) turn.cutShort ??= { outcome: 'parked', reason: 'Another chat needed the agent.' }
    this.leave()
  }

  /** The agent may ask again before it has been told of a late Allow. Then it needs no telling. */
  private takeGrant(question: Question): boolean {
    const wanted = fingerprint(question)
    if (this.owner.turn()?.grants.delete(wanted)) return true
    const untold = this.parts.queue.waiting(this.chat).find(({ grants }) => grants === wanted)
    if (untold) this.parts.queue.mark(untold, 'joined')
    return untold !== undefined
  }
}

/** A card that is still open gets no reply at all, since even a no can change files. */
function never(): Promise<never> {
  return new Promise(() => undefined)
}
