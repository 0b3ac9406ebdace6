import { setTimeout as sleep } from 'node:timers/promises'
import { requireApprover, type Person } from '../access/people.ts'
import type { Session } from '../agent/session.ts'
import type { Attachments, Fetched } from '../files/incoming.ts'
import { messageOf, Refusal } from '../errors.ts'
import { HEARD } from './recap.ts'
import { POSTERN, type Card, type NoticeLevel, type Question } from './events.ts'
import { ChatListener } from './listener.ts'
import type { NewPrompt, Prompt } from './queue.ts'
import { Seat, type SeatParts } from './seat.ts'
import { Turn, type TurnParts } from './turn.ts'

export type RunnerParts = SeatParts & TurnParts & { attachments: Attachments }

/** Runs one chat's prompts, one turn at a time. */
export class Runner {
  readonly seat: Seat
  private turn?: Turn
  private turnEnded: Promise<unknown> = Promise.resolve()
  private listener?: ChatListener
  private draining?: Promise<void>
  /** Commands that the next turn must wait for, in the order in which they were sent. */
  private readonly chores = new Set<Promise<unknown>>()
  /** What the agent is doing besides a turn: a command, a turn of its own, or waiting on a card. */
  private readonly held = new Map<Promise<unknown>, Session>()
  private stops = 0
  private closed = false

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

  /** Stores a prompt. It joins the running turn if the agent can steer, and runs next otherwise. */
  send(prompt: NewPrompt): void {
    const { db, cards, queue } = this.parts
    db.transaction(() => {
      cards.withdrawAll(this.chat, 'continue', 'the chat has moved on.')
      queue.add(this.chat, prompt)
    })
    this.kick()
  }

  /** Sees to whatever is in the queue. */
  kick(): void {
    if (this.closed) return
    this.turn?.steering.offer()
    this.draining ??= this.drain()
  }

  /** Runs a command on the chat's session. It does not wait for a running turn, but the next waits. */
  chore<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const stops = this.stops
    return this.inOrder(() => {
      if (stops !== this.stops) throw new DOMException('Stopped', 'AbortError')
      return this.seat.use((session) => this.hold(session, work(session)))
    })
  }

  /** Runs a command that needs no agent, in order with the rest. /stop aborts its signal. */
  errand<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { signal } = this.seat
    return this.inOrder(() => work(signal))
  }

  /** Cancels the turn, and withdraws what has not run. Returns whether there was any of either. */
  stop(by: Person): boolean {
    const { db, cards, queue } = this.parts
    const [prompts, open] = [queue.waiting(this.chat), cards.open(this.chat)]
    const reviewing = (card: Card): boolean => card.kind === 'review' && cards.isAwaited(card)
    if (open.some(reviewing)) requireApprover(by, 'stop a review, which puts its files back')
    this.stops++
    this.seat.stopWaking()
    void this.turn?.cancel(by)
    if (!this.turn) for (const [work, session] of this.held) void session.cancel(work)
    db.transaction(() => {
      for (const prompt of prompts) queue.mark(prompt, 'withdrawn', by)
      for (const card of open) {
        const files = reviewing(card) ? ', which counts as Deny' : ''
        cards.withdraw(card, `${by.name} stopped the turn${files}.`, by)
      }
    })
    return this.inTurn || prompts.length + open.length + this.chores.size + this.held.size > 0
  }

  /** Stops, and kills the agent with all that it started. */
  async drop(by: Person): Promise<void> {
    this.stop(by)
    await this.seat.dismiss(true)
  }

  /** Stops, and forgets the conversation. */
  clear(by: Person): Promise<void> {
    const { db, chats, journal } = this.parts
    this.stop(by)
    return this.inOrder(async () => {
      await this.seat.dismiss(false)
      await this.turnEnded
      db.transaction(() => {
        chats.setSession(this.chat, null)
        journal.write(this.chat, by, { type: 'cleared' })
      })
    })
  }

  /** For the gateway's shutdown. Waiting prompts and open cards stay for the next start. */
  async close(): Promise<void> {
    this.closed = true
    if (this.turn) this.turn.cutShort ??= { outcome: 'interrupted', reason: 'Postern was stopped.' }
    this.listener?.leave()
    await this.seat.dismiss(false)
    await this.turnEnded
  }

  private async drain(): Promise<void> {
    // The caller's transaction ends first.
    await Promise.resolve()
    while (!this.closed && this.parts.queue.size(this.chat)) {
      if (this.chores.size) {
        await Promise.allSettled(this.chores)
        continue
      }
      const stops = this.stops
      try {
        this.parts.cards.withdrawAll(this.chat, 'retry', 'it is being tried again.')
        await this.runNext()
      } catch (error) {
        if (this.closed || stops !== this.stops || isAbort(error)) continue
        this.offerRetry(error)
        break
      }
    }
    this.draining = undefined
    this.leaveIfUnused()
  }

  private async runNext(): Promise<void> {
    const [prompt] = this.parts.queue.waiting(this.chat)
    if (!prompt) return
    if (prompt.readyAt > Date.now()) return sleep(prompt.readyAt - Date.now())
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
        this.say('error', error.message)
        this.parts.queue.mark(prompt, 'withdrawn')
      })
      return undefined
    }
  }

  private say(level: NoticeLevel, text: string): void {
    this.parts.journal.write(this.chat, POSTERN, { type: 'notice', level, text })
  }

  private async run(prompt: Prompt, fetched: Fetched, session: Session): Promise<void> {
    const [next] = this.parts.queue.waiting(this.chat)
    // Any of these can have changed while the agent was waking.
    if (next?.id !== prompt.id || this.closed || this.chores.size || !session.alive) return
    for (const text of fetched.heard) this.say('info', HEARD + text)
    const turn = (this.turn = new Turn(prompt, fetched, session, this.parts))
    const running = turn.run().finally(() => {
      this.turn = undefined
      if (session.alive) this.listener?.withdraw('the turn has ended.')
    })
    this.turnEnded = running.catch(() => undefined)
    await running
  }

  private listenTo(session: Session): ChatListener {
    const listener = new ChatListener(
      this.chat,
      {
        turn: () => this.turn,
        send: (prompt) => this.send(prompt),
        hold: (work) => (session.alive ? this.hold(session, work) : work),
      },
      this.parts,
    )
    void session.silent.then(() => listener.leave())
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
    if (this.seat.vacant && !this.draining && !this.chores.size) this.onUnused()
  }
}

export function isAbort(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError'
}
