import { choiceOf } from '../cards/answer.ts'
import { CONTINUE, latePrompt } from '../cards/late.ts'
import { isPermit } from '../guard/permit.ts'
import { endTurn, offerToContinue } from './ending.ts'
import type { Author, Card } from './events.ts'
import { Runner, type RunnerParts } from './runner.ts'
import { speakerOnCard } from './turns.ts'

/** The chats that are at work or have an agent awake. The rest exist only in the database. */
export class Runners {
  private readonly runners = new Map<string, Runner>()
  stopped = false

  constructor(private readonly parts: RunnerParts) {
    parts.cards.on('unawaited', (card) => this.actOn(card))
    parts.cards.on('answered', (card) => this.settleOthers(card))
    parts.budgets.on('change', () => {
      for (const { kind, chat } of parts.cards.waiting())
        if (kind === 'budget') this.of(chat).kick()
    })
  }

  of(chat: string): Runner {
    const known = this.runners.get(chat)
    if (known) return known
    this.parts.chats.get(chat)
    const runner = new Runner(chat, this.parts, () => {
      if (this.runners.get(chat) === runner) this.runners.delete(chat)
    })
    this.runners.set(chat, runner)
    // Whoever asked may have nothing for it to do.
    setImmediate(() => runner.leaveIfUnused())
    if (this.stopped) void runner.close()
    return runner
  }

  workOf(chat: string): Promise<unknown> | undefined {
    return this.runners.get(chat)?.work
  }

  isAwake(chat: string): boolean {
    return this.runners.get(chat)?.seat.awake === true
  }

  /** Whether anything of it runs: its agent, a command or a terminal. */
  isActive(chat: string): boolean {
    if (this.runners.has(chat)) return true
    const { workspace } = this.parts.chats.get(chat)
    return workspace !== null && this.parts.workspaces.hasTerminal(workspace)
  }

  /** The agent has changed, as by a sign-in: idle processes go, and the kept messages run. */
  async renew(): Promise<void> {
    await this.parts.pool.stopIdle()
    this.runWaiting()
  }

  /** Closes the turns that the last gateway died in, and takes up the work that it left. */
  recover(): void {
    const { chats, queue, turns, goals } = this.parts
    for (const chat of chats.inTurn()) {
      for (const prompt of queue.waiting(chat)) queue.mark(prompt, 'queued')
      this.parts.budgets.chargeUnreported(chat)
      endTurn(this.parts, chat, { outcome: 'interrupted', reason: 'Postern was restarted.' })
    }
    for (const chat of [...turns.chatsUnconcluded(), ...goals.chats()]) this.of(chat).kick()
    this.runWaiting()
  }

  async stop(): Promise<void> {
    this.stopped = true
    await Promise.all([...this.runners.values()].map((runner) => runner.close()))
  }

  private runWaiting(): void {
    for (const chat of this.parts.queue.chatsWaiting()) this.of(chat).kick()
  }

  /** A verdict on a project's settings holds for all of its chats. Any that it does not cover asks anew. */
  private settleOthers({ kind, about }: Card): void {
    const { cards } = this.parts
    if (kind !== 'config') return
    for (const other of cards.waiting()) {
      if (other.kind !== kind || other.about !== about) continue
      cards.withdraw(other, 'the same has been answered in another chat.')
      this.of(other.chat).kick()
    }
  }

  private actOn(card: Card): void {
    const { chats, queue, goals } = this.parts
    const { chat, kind, answer } = card
    if (!answer) return
    const isDenied = choiceOf(card)?.effect === 'deny'
    if (isDenied && (kind === 'budget' || (kind === 'config' && chats.get(chat).direct))) {
      queue.withdrawAll(chat, answer.by)
      goals.end(chat, `was stopped by ${answer.by.name}`)
    }
    if (isPermit(card)) return this.of(chat).kick()
    if (kind === 'continue') this.of(chat).send({ author: answer.by, text: CONTINUE })
    else if (kind === 'retry' || kind === 'budget' || kind === 'config' || card.files)
      this.of(chat).kick()
    else this.tellAgent(card, answer.by)
  }

  /** A bare Deny is worth no turn of its own, so the agent hears of it with the next. */
  private tellAgent(card: Card, by: Author): void {
    const { chats, turns, cards, queue, journal } = this.parts
    const { chat } = card
    const prompt = latePrompt(card, by)
    // The work goes on with the rights that it had, whoever has had a turn since.
    const speaker = card.answer?.text
      ? speakerOnCard(this.parts, chat, by)
      : turns.get(chat, cards.turnOf(card) ?? 0)?.speaker
    if (prompt.text) return this.of(chat).send({ ...prompt, speaker })
    chats.addNote(chat, prompt.forAgent)
    const isIdle = !chats.get(chat).inTurn && !queue.size(chat) && !cards.open(chat).length
    if (isIdle && journal.latest(chat, 'turn_end')?.outcome === 'parked')
      offerToContinue(cards, chat)
    else this.of(chat).kick()
  }
}
