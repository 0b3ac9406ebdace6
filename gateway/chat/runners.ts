import { latePrompt } from '../cards/grants.ts'
import type { Card } from './events.ts'
import { Runner, type RunnerParts } from './runner.ts'
import { endTurn } from './turn.ts'

/** The chats that are at work or have an agent awake. The rest exist only in the database. */
export class Runners {
  private readonly runners = new Map<string, Runner>()
  private stopped = false

  constructor(private readonly parts: RunnerParts) {
    parts.cards.on('unawaited', (card) => this.actOn(card))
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

  isAwake(chat: string): boolean {
    return this.runners.get(chat)?.seat.awake === true
  }

  isActive(chat: string): boolean {
    return this.runners.has(chat)
  }

  /** The agent has changed, as by a sign-in: idle processes go, and the kept messages run. */
  async renew(): Promise<void> {
    await this.parts.pool.stopIdle()
    this.runWaiting()
  }

  /** Closes the turns that the last gateway died in, and takes up the prompts that it left waiting. */
  recover(): void {
    const { chats, queue } = this.parts
    for (const chat of chats.inTurn()) {
      for (const prompt of queue.waiting(chat)) queue.mark(prompt, 'queued')
      endTurn(this.parts, chat, { outcome: 'interrupted', reason: 'Postern was restarted.' })
    }
    this.runWaiting()
  }

  async stop(): Promise<void> {
    this.stopped = true
    await Promise.all([...this.runners.values()].map((runner) => runner.close()))
  }

  private runWaiting(): void {
    for (const chat of this.parts.queue.chatsWaiting()) this.of(chat).kick()
  }

  private actOn(card: Card): void {
    if (!card.answer) return
    if (card.kind === 'retry') return this.of(card.chat).kick()
    const prompt =
      card.kind === 'continue'
        ? { author: card.answer.by, text: 'Continue where you left off.' }
        : latePrompt(card)
    if (prompt) this.of(card.chat).send(prompt)
  }
}
