import { setTimeout as sleep } from 'node:timers/promises'
import { requireApprover, type Person } from '../access/people.ts'
import type { Session } from '../agent/session.ts'
import type { Goals } from '../budget/goals.ts'
import type { History } from '../undo/history.ts'
import type { Attachments, Fetched } from '../files/incoming.ts'
import { settlesWithin } from '../deadline.ts'
import { isAbort, messageOf, Refusal, SHUTDOWN } from '../errors.ts'
import { Unapproved } from '../guard/agent-config.ts'
import type { Workspace } from '../workspace/contract.ts'
import { Asides } from './asides.ts'
import { HEARD } from './recap.ts'
import type { Card, Question } from './events.ts'
import { ChatListener } from './listener.ts'
import type { NewPrompt, Prompt } from './queue.ts'
import { Seat, type SeatParts } from './seat.ts'
import type { QuestionParts } from './questions.ts'
import { Turn } from './turn.ts'
import type { Speaker } from './turns.ts'

/** Long enough for a quick line to be done before the message that was sent after it. */
const ASIDE_MS = 3000
const KEPT = 'Postern is stopping. Waiting messages are kept, and run when it is back.'

export type RunnerParts = SeatParts &
  QuestionParts & { attachments: Attachments; goals: Goals; history: History }

/** Runs one chat's prompts, one turn at a time. */
export class Runner {
  readonly seat: Seat
  private turn?: Turn
  private turnEnded: Promise<unknown> = Promise.resolve()
  private concluding?: Promise<void>
  private listener?: ChatListener
  private draining?: Promise<void>
  /** Commands that the next turn must wait for, in the order in which they were sent. */
  private readonly chores = new Set<Promise<unknown>>()
  /** What the agent is doing besides a turn: a command, a turn of its own, or waiting on a card. */
  private readonly held = new Map<Promise<unknown>, Session>()
  /** Aborted when the chat moves on, which makes a running check out of date. */
  private checking = new AbortController()
  private readonly asides = new Asides(() => this.leaveIfUnused())
  private stops = 0
  private kicks = 0
  private closed = false
  private retired = false

  constructor(
    private readonly chat: string,
    private readonly parts: RunnerParts,
    private readonly onUnused: () => void,
  ) {
    const listenTo = (session: Session): ChatListener => this.listenTo(session)
    this.seat = new Seat(chat, parts, listenTo, () => this.leaveIfUnused())
  }

  get inTurn(): boolean {
    return this.turn !== undefined
  }

  /** Settles when what it is doing now ends. Nothing if it is at rest, or waits for a card. */
  get work(): Promise<unknown> | undefined {
    return this.draining ?? (this.chores.size ? Promise.allSettled(this.chores) : undefined)
  }

  /** Those whose rights the agent now works with. */
  get speakers(): Speaker[] {
    return this.turn?.speakers ?? [this.parts.turns.lastSpeaker(this.chat)]
  }

  /** Stores a prompt. It joins the running turn if the agent can steer, and runs next otherwise. */
  send(prompt: NewPrompt): void {
    const { db, cards, queue, budgets, journal } = this.parts
    if (this.retired) throw new Refusal('not_found', 'This chat is being deleted.')
    db.transaction(() => {
      cards.withdrawAll(this.chat, 'continue', 'the chat has moved on.')
      budgets.forgetTimeCard(this.chat)
      queue.add(this.chat, prompt)
      const card = cards.open(this.chat).find(holdsQueue)
      if (this.closed) journal.say(this.chat, 'info', KEPT)
      else if (card && !prompt.piece)
        journal.say(
          this.chat,
          'info',
          `That waits for an answer to the card “${card.title}”. /cards shows it.`,
        )
    })
    this.checking.abort()
    this.kick()
  }

  /** Sees to whatever is in the queue. */
  kick(): void {
    if (this.closed) return
    this.kicks++
    this.turn?.steering.offer()
    this.draining ??= this.drain()
  }

  /** Someone has opened the chat, so its next prompt should not have to wait for the agent. */
  warm(): void {
    if (!this.closed && !this.work) this.seat.warm()
  }

  /** Runs a command on the chat's session. It does not wait for a running turn, but the next waits. */
  chore<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const stops = this.stops
    return this.inOrder(() => {
      if (stops !== this.stops || this.closed) throw new DOMException('Stopped', 'AbortError')
      return this.seat.use((session) => this.hold(session, work(session)))
    })
  }

  /** Runs a command that needs no agent, in order with the rest. /stop aborts its signal. */
  errand<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { signal } = this.seat
    return this.inOrder(() => work(signal))
  }

  /** Starts in order with the rest, like an errand, but what follows waits for it only a moment. */
  async aside(work: (workspace: Workspace, signal: AbortSignal) => Promise<void>): Promise<void> {
    let running: Promise<void> | undefined
    await this.errand(async (stop) => {
      const workspace = await this.seat.workspace()
      stop.throwIfAborted()
      running = this.asides.start((signal) => work(workspace, signal))
      await settlesWithin(running, ASIDE_MS)
    })
    await running
  }

  /** Cancels the turn, and withdraws what has not run. Returns whether there was any of either. */
  stop(by: Person): boolean {
    const { db, cards, queue, goals } = this.parts
    // The review of a turn that has ended is no work to stop, and must still be answered.
    const [prompts, open] = [
      queue.size(this.chat),
      cards.open(this.chat).filter(({ files }) => !files),
    ]
    const reviewing = (card: Card): boolean => card.kind === 'review' && cards.isAwaited(card)
    if (open.some(reviewing)) requireApprover(by, 'stop a review, which puts its files back')
    this.stops++
    this.asides.abort()
    this.seat.stopWaking()
    this.turn?.cancel(by)
    this.listener?.questions.forget()
    if (!this.turn) for (const [work, session] of this.held) void session.cancel(work)
    const hadGoal = db.transaction(() => {
      queue.withdrawAll(this.chat, by)
      for (const card of open) {
        const files = reviewing(card) ? ', which counts as Deny' : ''
        cards.withdraw(card, `${by.name} stopped the turn${files}.`, by)
      }
      return goals.end(this.chat, `was stopped by ${by.name}`)
    })
    const others = this.chores.size + this.held.size + this.asides.size
    return hadGoal || this.inTurn || prompts + open.length + others > 0
  }

  /** Stops, and kills the agent with all that it started. */
  async drop(by: Person): Promise<void> {
    this.stop(by)
    await this.seat.dismiss(true)
  }

  /** Stops, and forgets the conversation. */
  clear(by: Person): Promise<void> {
    const { db, history, journal } = this.parts
    this.stop(by)
    return this.asleep(() =>
      db.transaction(() => {
        history.forgetConversations(this.chat)
        journal.write(this.chat, by, { type: 'cleared' })
      }),
    )
  }

  /** Runs a command that changes what the agent remembers, while it has no process. */
  asleep(work: () => void | Promise<void>): Promise<void> {
    this.checking.abort()
    return this.inOrder(async () => {
      await this.seat.dismiss(false)
      await this.turnEnded
      await work()
    })
  }

  /** Ends the chat's work for good, and then runs `last`. */
  retire<Result>(by: Person, last: () => Result): Promise<Result> {
    this.stop(by)
    this.closed = this.retired = true
    this.checking.abort()
    const { draining } = this
    return this.inOrder(async () => {
      await this.seat.dismiss(true)
      await Promise.allSettled([draining, this.seat.furnishing, this.asides.ended()])
      // It may have been just about awake.
      await this.seat.dismiss(true)
      return last()
    })
  }

  /** For the gateway's shutdown. Waiting prompts and open cards stay for the next start. */
  async close(): Promise<void> {
    this.closed = true
    if (this.draining && this.parts.queue.size(this.chat))
      this.parts.journal.say(this.chat, 'info', KEPT)
    this.listener?.questions.leave()
    this.asides.abort()
    this.seat.stopWaking(SHUTDOWN)
    if (this.turn) await this.turn.windUp()
    await this.seat.dismiss(false)
    await this.asides.ended()
    await this.turnEnded
    await this.concluding
  }

  private async drain(): Promise<void> {
    // The caller's transaction ends first.
    await Promise.resolve()
    for (let step = this.nextStep(); step; step = this.nextStep()) {
      const { stops, kicks } = this
      try {
        await step()
      } catch (error) {
        if (this.closed || stops !== this.stops || isAbort(error) || error instanceof Unapproved)
          continue
        // What has happened meanwhile, such as a sign-in, may be just what it lacked.
        if (kicks !== this.kicks) continue
        this.offerRetry(error)
        break
      }
    }
    this.draining = undefined
    this.leaveIfUnused()
  }

  /** Nothing if the chat is at rest, or waits for a card. */
  private nextStep(): (() => Promise<unknown>) | undefined {
    const { receipts, budgets, goals, cards, queue } = this.parts
    if (this.closed) return undefined
    if (this.chores.size) return () => Promise.allSettled(this.chores)
    if (receipts.isDue(this.chat)) return () => (this.concluding = this.conclude())
    goals.advance(this.chat)
    if (budgets.holds(this.chat) || cards.open(this.chat).some(holdsQueue)) return undefined
    const [prompt] = queue.waiting(this.chat)
    return prompt && (() => this.runNext(prompt))
  }

  private conclude(): Promise<void> {
    const { signal } = (this.checking = new AbortController())
    return this.errand((stop) =>
      this.parts.receipts.conclude(this.chat, AbortSignal.any([stop, signal])),
    )
  }

  private async runNext(prompt: Prompt): Promise<void> {
    this.parts.cards.withdrawAll(this.chat, 'retry', 'it is being tried again.')
    if (prompt.readyAt > Date.now()) return sleep(prompt.readyAt - Date.now())
    // The project's own folder also changes between turns, as by a `git pull`.
    if (this.parts.chats.get(this.chat).direct) await this.seat.checkConfig()
    const fetched = await this.fetch(prompt)
    if (fetched) await this.seat.use((session) => this.run(prompt, fetched, session))
  }

  /** Nothing if what came with the prompt cannot be had. Then it does not run without it. */
  private async fetch(prompt: Prompt): Promise<Fetched | undefined> {
    if (!prompt.files.length) return { attached: [], heard: [] }
    const { signal } = this.seat
    const workspace = await this.seat.workspace()
    try {
      return await this.parts.attachments.fetch(prompt, workspace, signal)
    } catch (error) {
      if (signal.aborted || !(error instanceof Refusal)) throw error
      this.parts.db.transaction(() => {
        this.parts.journal.say(this.chat, 'error', error.message)
        this.parts.queue.mark(prompt, 'withdrawn')
      })
      return undefined
    }
  }

  private async run(prompt: Prompt, fetched: Fetched, session: Session): Promise<void> {
    const { queue, checkpoints, budgets, journal } = this.parts
    // An agent that may act unasked gets no prompt until the files are safe.
    const checkpoint = session.asksFirst ? undefined : checkpoints.take(session.workspace.id)
    if (checkpoint) await Promise.allSettled([checkpoint])
    const [next] = queue.waiting(this.chat)
    // Any of these, and its words, can have changed while the agent was waking.
    if (next?.id !== prompt.id || this.closed || this.chores.size || !session.alive) return
    if (budgets.holds(this.chat)) return
    if (!session.asksFirst) this.parts.chats.setUnapplied(this.chat, true)
    for (const text of fetched.heard) journal.say(this.chat, 'info', HEARD + text)
    const turn = (this.turn = new Turn(next, session, this.parts))
    const running = turn
      .run(fetched, checkpoint)
      .then(async (ending) => {
        if (session.alive) this.listener?.questions.withdraw('the turn has ended.')
        if (turn.acted) await this.seat.checkConfig(session)
        await turn.end(ending)
      })
      .finally(() => (this.turn = undefined))
    this.turnEnded = running.catch(() => undefined)
    await running
  }

  private listenTo(session: Session): ChatListener {
    const listener = new ChatListener(
      this.chat,
      session,
      {
        turn: () => (this.turn?.over ? undefined : this.turn),
        send: (prompt) => this.send(prompt),
        hold: (work) => (session.alive ? this.hold(session, work) : work),
        keep: () => this.seat.keep(),
      },
      this.parts,
    )
    void session.silent.then(() => listener.questions.leave())
    return (this.listener = listener)
  }

  private offerRetry(error: unknown): void {
    this.parts.log.warn({ chat: this.chat }, `The agent could not start: ${messageOf(error)}`)
    const question: Question = {
      kind: 'retry',
      title: 'Your message has not run yet',
      text: `${messageOf(error)}\nIt is kept, and runs when you try again or send another.`,
      choices: [{ id: 'retry', label: 'Try again' }],
    }
    this.parts.cards.raise(this.chat, question)
  }

  private async hold<Result>(session: Session, work: Promise<Result>): Promise<Result> {
    this.held.set(work, session)
    const release = this.seat.keep()
    try {
      return await work
    } finally {
      this.held.delete(work)
      release()
    }
  }

  private inOrder<Result>(work: () => Promise<Result>): Promise<Result> {
    const chore = Promise.allSettled(this.chores)
      .then(work)
      .finally(() => {
        this.chores.delete(chore)
        this.leaveIfUnused()
      })
    this.chores.add(chore)
    return chore
  }

  leaveIfUnused(): void {
    if (this.seat.vacant && !this.draining && !this.chores.size && !this.asides.size)
      this.onUnused()
  }
}

/** Whether no turn begins while a card is open. */
function holdsQueue({ kind, files }: Card): boolean {
  return kind === 'budget' || kind === 'config' || files !== undefined
}
