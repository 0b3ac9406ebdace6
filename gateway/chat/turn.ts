import { AgentError } from '../agent/contract.ts'
import type { Session } from '../agent/session.ts'
import type { Budgets } from '../budget/budgets.ts'
import { Clock } from '../budget/clock.ts'
import type { Spend } from '../budget/spend.ts'
import type { Checkpoints } from '../checkpoint/checkpoints.ts'
import { messageOf } from '../errors.ts'
import type { Fetched } from '../files/incoming.ts'
import type { Log } from '../log.ts'
import type { Settings } from '../settings/settings.ts'
import type { Receipts } from '../undo/receipts.ts'
import { endingOf, endTurn, type Ending, type EndingParts } from './ending.ts'
import type { Author, Question } from './events.ts'
import type { Prompt, Queue } from './queue.ts'
import { recap } from './recap.ts'
import { isAgentCommand, Steering } from './steering.ts'
import type { Speaker, TurnId } from './turns.ts'

export interface TurnParts extends EndingParts {
  queue: Queue
  checkpoints: Checkpoints
  receipts: Receipts
  budgets: Budgets
  spend: Spend
  settings: Settings
  log: Log
}

/** One prompt, from handing it to the agent until the agent is done with it. */
export class Turn {
  readonly id: TurnId
  readonly steering: Steering
  readonly clock: Clock
  /** Whoever began it, and then those whose messages have joined it. */
  readonly speakers: [Speaker, ...Speaker[]]
  /** The fingerprints of calls that were allowed late. Each lets one through, in this turn only. */
  readonly grants = new Set<string>()
  /** Set by whoever cuts the turn short. */
  cutShort?: Ending
  /** Whether the agent has said or done anything. */
  begun = false
  /** Whether the agent is done with it. */
  over = false
  private reply?: Promise<string>
  private covered?: Promise<boolean>

  constructor(
    private readonly prompt: Prompt,
    private readonly session: Session,
    private readonly parts: TurnParts,
  ) {
    const { chat, speaker, author, grants } = prompt
    const { turnMinutes } = parts.settings.core
    this.id = { chat, number: parts.chats.get(chat).turns + 1 }
    this.steering = new Steering(chat, session, parts.queue, parts.log)
    this.clock = new Clock(turnMinutes * 60_000, () =>
      this.pause(parts.budgets.timeCard(turnMinutes)),
    )
    this.speakers = [speaker ?? parts.turns.lastSpeaker(chat, author)]
    if (grants) this.grants.add(grants)
  }

  /** Whether the agent has had the chance to change anything. */
  get acted(): boolean {
    return this.covered !== undefined
  }

  /**
   * Resolves once the agent is done; `end` comes next. `checkpoint` is one that was taken ahead.
   * Throws only if the prompt is back in the queue because the agent is signed out.
   */
  async run({ heard, attached }: Fetched, checkpoint?: Promise<string>): Promise<Ending> {
    const { chats, journal } = this.parts
    const { chat, text } = this.prompt
    const { session, note } = chats.get(chat)
    const forgotten = session === null ? recap(journal, chat) : undefined
    const told = isAgentCommand(text) ? null : note
    this.begin(session, told)
    if (checkpoint) void this.isCovered(checkpoint)
    try {
      this.clock.run()
      const said = [text, ...heard].filter(Boolean).join('\n')
      this.reply = this.session.prompt([forgotten ?? '', told ?? '', said], attached)
      this.steering.offer()
      return endingOf(await this.reply)
    } catch (error) {
      const kind = error instanceof AgentError ? error.kind : 'failed'
      // An agent reads its sign-in when it starts, so only a new process will see the next one.
      if (kind === 'signed_out' || kind === 'gone') await this.session.stop(true)
      if (kind === 'gone') this.parts.budgets.chargeUnreported(chat)
      if (kind === 'signed_out' && !this.begun && !this.cutShort)
        this.putBack(error, !!forgotten, note)
      return { outcome: kind === 'gone' ? 'interrupted' : 'failed', reason: messageOf(error) }
    } finally {
      this.over = true
      this.clock.stop()
      this.steering.close()
    }
  }

  async end(ending: Ending): Promise<void> {
    const { db, turns, receipts } = this.parts
    if (await this.covered) await receipts.keep(this.id, 'filesAfter', this.checkpoint())
    db.transaction(() => {
      this.steering.takeBack()
      if (!this.acted) turns.note(this.id, { concluded: 1 })
      // A command that the agent has turned down has left nothing to continue.
      const isRefused =
        ending.outcome === 'failed' && !this.begun && isAgentCommand(this.prompt.text)
      endTurn(this.parts, this.id.chat, this.cutShort ?? ending, !isRefused)
    })
  }

  /** Whether the files can be brought back to how they were. The first call takes the checkpoint. */
  isCovered(taken?: Promise<string>): Promise<boolean> {
    return (this.covered ??= this.parts.receipts.keep(
      this.id,
      'filesBefore',
      taken ?? this.checkpoint(),
    ))
  }

  /** The agent has read a message that was steered into the turn. */
  join(id: string): void {
    const { grants, speaker, text } = this.steering.read(id) ?? {}
    if (text && !grants) this.parts.turns.addWords(this.id, text)
    if (grants) this.grants.add(grants)
    this.hear(speaker)
  }

  /** Someone's words have reached the agent, so the turn has no more rights than they have. */
  hear(speaker: Speaker | undefined): void {
    const isKnown = this.speakers.some(
      (each) => each.id === speaker?.id && each.place === speaker.place,
    )
    if (speaker && !isKnown) this.speakers.push(speaker)
  }

  cancel(by: Author): void {
    if (this.cutShort?.outcome === 'stopped') return
    this.cut({ outcome: 'stopped', reason: `Stopped by ${by.name}.`, by })
  }

  /** Ends it at a limit. The card offers to go on. */
  pause(card: Question): void {
    if (!this.cutShort) this.cut({ outcome: 'parked', card })
  }

  /** For the gateway's shutdown, which ends the agent's process next. */
  async windUp(): Promise<void> {
    if (this.over) return
    this.cutShort ??= { outcome: 'interrupted', reason: 'Postern was stopped.' }
    this.steering.close()
    // After a cancel ACP wants a reply to each open question, and even a no can change files.
    const isAsking = this.parts.cards.isOpenIn(this.id.chat, this.id.number)
    if (this.reply && !isAsking) await this.session.windUp(this.reply)
  }

  /** Asks the agent to stop, and kills it if it does not. */
  private cut(ending: Ending): void {
    // One that has ended by itself is only having its checkpoint taken.
    if (this.over) return
    this.cutShort = ending
    this.steering.close()
    if (this.reply) void this.session.cancel(this.reply)
  }

  private checkpoint(): Promise<string> {
    return this.parts.checkpoints.take(this.session.workspace.id)
  }

  /** Stored before the agent hears of it: after a crash a prompt is interrupted, never repeated. */
  private begin(session: string | null, told: string | null): void {
    const { db, chats, turns, spend, journal, queue } = this.parts
    const { chat, author, text, files, title = '' } = this.prompt
    const [speaker] = this.speakers
    db.transaction(() => {
      journal.store(chat)
      chats.beginTurn(chat)
      chats.setSession(chat, this.session.id)
      if (told) chats.setNote(chat, null)
      turns.add({ ...this.id, title, speaker, session }, { text, files, note: told })
      spend.add(chat, speaker, { turns: 1 })
      queue.mark(this.prompt, 'started')
      journal.write(chat, author, { type: 'turn_start' })
    })
  }

  private putBack(error: unknown, wasForgotten: boolean, note: string | null): never {
    const { db, chats, turns, queue } = this.parts
    const { chat } = this.id
    db.transaction(() => {
      this.steering.takeBack()
      endTurn(this.parts, chat, { outcome: 'failed' }, false)
      turns.note(this.id, { undone: 1, concluded: 1 })
      queue.mark(this.prompt, 'queued')
      chats.setNote(chat, note)
      if (wasForgotten) chats.setSession(chat, null)
    })
    throw error
  }
}
