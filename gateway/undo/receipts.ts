import type { People } from '../access/people.ts'
import { shownChange } from '../cards/reveal.ts'
import type { Chats } from '../chat/chats.ts'
import type { Command } from '../chat/commands/contract.ts'
import { POSTERN, type Card, type FileChange, type Pick, type Receipt } from '../chat/events.ts'
import type { Journal } from '../chat/journal.ts'
import type { Queue } from '../chat/queue.ts'
import { speakerOnCard, type TurnFacts, type TurnId, type Turns } from '../chat/turns.ts'
import type { Checkpoints } from '../checkpoint/checkpoints.ts'
import type { Step } from '../checkpoint/keeper/plan.ts'
import { messageOf } from '../errors.ts'
import { whyNotUnasked, type PermitParts } from '../guard/permit.ts'
import type { Registry } from '../plugin/registry.ts'
import { runProjectCommand } from '../project/commands.ts'
import type { Database } from '../store/database.ts'
import type { Workspace } from '../workspace/contract.ts'
import type { History } from './history.ts'
import { discardedBy, reviewOf } from './review.ts'

const LISTED_FILES = 100
const REVIEW_CHARS = 100_000

export interface ReceiptParts extends PermitParts {
  db: Database
  chats: Chats
  turns: Turns
  queue: Queue
  people: People
  history: History
  checkpoints: Checkpoints
  commands: Registry<Command>
}

/** Whether the latest receipt offers a check, and has no result of one. */
export function isUnchecked(journal: Journal, chat: string): boolean {
  const receipt = currentReceipt(journal, chat)
  return !!receipt && !receipt.check && receipt.picks.some(({ command }) => command === '/check')
}

/** The latest, unless an undo has changed the files since. */
function currentReceipt(journal: Journal, chat: string): Receipt | undefined {
  const event = journal.latest(chat, 'receipt')
  return event && event.seq > (journal.latest(chat, 'undo')?.seq ?? 0) ? event.receipt : undefined
}

/** What a turn did to the files: its two checkpoints, then its review, its receipt and its check. */
export class Receipts {
  constructor(private readonly parts: ReceiptParts) {}

  /** Stores one of a turn's checkpoints once it is taken. Returns whether it could be. */
  async keep(
    turn: TurnId,
    which: 'filesBefore' | 'filesAfter',
    taking: Promise<string>,
  ): Promise<boolean> {
    const { turns, journal } = this.parts
    try {
      turns.note(turn, { [which]: await taking })
      if (which === 'filesBefore') this.pinFirst(turn.chat)
      return true
    } catch (error) {
      turns.note(turn, { covered: 0 })
      const more = which === 'filesBefore' ? ', so each change is asked about' : ' or reviewed'
      journal.say(turn.chat, 'warning', `This turn cannot be undone${more}. ${messageOf(error)}`)
      return false
    }
  }

  /** Whether the chat's latest turn has to be concluded before the next can begin. */
  isDue(chat: string): boolean {
    const turn = this.parts.turns.latest(chat)
    if (!turn || turn.concluded) return false
    return !turn.review || this.parts.cards.get(turn.review).state !== 'open'
  }

  /** For a command that may have waited behind another, and so comes ahead of a review or its answer. */
  async catchUp(chat: string): Promise<void> {
    if (!this.parts.chats.get(chat).inTurn) await this.conclude(chat, AbortSignal.abort())
  }

  /** It goes by what is stored, so it is simply done again after a review's answer or a crash. */
  async conclude(chat: string, signal: AbortSignal): Promise<void> {
    const { turns, journal, chats, workspaces } = this.parts
    const [turn, { workspace }] = [turns.latest(chat), chats.get(chat)]
    if (!turn || !this.isDue(chat)) return
    try {
      if (
        workspace &&
        (await this.account(turn, workspaces.get(workspace), signal)) === 'in review'
      )
        return
    } catch (error) {
      journal.say(
        chat,
        'error',
        `The turn's changes could not be gone through. ${messageOf(error)}`,
      )
    }
    turns.note(turn, { concluded: 1 })
  }

  /** Adds the result of a check to the receipt of the files that it saw. */
  noteCheck(chat: string, check: Receipt['check']): void {
    const { journal } = this.parts
    const receipt = currentReceipt(journal, chat)
    if (receipt) journal.write(chat, POSTERN, { type: 'receipt', receipt: { ...receipt, check } })
  }

  /** The whole change is counted from it. No turn waits for this, and the next one tries again. */
  private pinFirst(chat: string): void {
    const { chats, turns, checkpoints } = this.parts
    const [{ workspace }, first] = [chats.get(chat), turns.firstCheckpoint(chat)]
    if (workspace && first) checkpoints.pin(workspace, first).catch(() => undefined)
  }

  private async account(
    turn: TurnFacts,
    workspace: Workspace,
    signal: AbortSignal,
  ): Promise<'in review' | void> {
    const { db, checkpoints, turns, cards, chats, journal, guard, queue } = this.parts
    const { chat, filesBefore: from } = turn
    if (!from || !turn.covered) return
    const to = turn.filesAfter ?? (await checkpoints.take(workspace.id))
    turns.note(turn, { filesAfter: to })
    let changes = from === to ? [] : await checkpoints.changes(workspace.id, from, to)
    const trust = guard.trustOf(chats.get(chat))

    if (turn.review) {
      changes = await this.applyReview(turn, cards.get(turn.review), { from, to }, changes)
    } else if (changes.length && trust === 'supervised') {
      const { diffs, cut } = await checkpoints.diffs(workspace.id, from, to, REVIEW_CHARS)
      db.transaction(() =>
        turns.note(turn, { review: cards.raise(chat, reviewOf(changes, diffs, cut)).id }),
      )
      return 'in review'
    }

    const offers = changes.length ? await this.offers(chat) : []
    const command = this.parts.furnisher.projectOf(workspace)?.check
    // It runs code that the agent can edit. A message that is waiting would make it out of date.
    const isDone = journal.latest(chat, 'turn_end')?.outcome === 'done'
    // An earlier turn's check may have had to give way.
    const isNew = changes.length > 0 || isUnchecked(journal, chat)
    const isDue = command && isNew && trust === 'auto' && isDone && !queue.size(chat)
    const refusal =
      isDue &&
      (await whyNotUnasked(this.parts, { chat, speaker: turn.speaker, about: 'check', command }))
    const runs = isDue && !refusal && !signal.aborted
    const check = runs ? { state: 'running' as const, report: `Running ${command}` } : undefined
    if (changes.length) {
      const receipt = this.receiptOf(turn, workspace, changes, command !== undefined, offers)
      journal.write(chat, POSTERN, { type: 'receipt', receipt: { ...receipt, check } })
      if (refusal) journal.say(chat, 'warning', refusal)
    } else if (runs) this.noteCheck(chat, check)
    if (!runs) return
    const { passed, report } = await runProjectCommand(workspace, 'check', command, signal)
    this.noteCheck(
      chat,
      signal.aborted ? undefined : { state: passed ? 'passed' : 'failed', report },
    )
  }

  /** Returns the changes that were kept. */
  private async applyReview(
    turn: TurnFacts,
    card: Card,
    step: Step,
    changes: FileChange[],
  ): Promise<FileChange[]> {
    const { history, queue } = this.parts
    const only = discardedBy(card, changes).map(({ path }) => path)
    if (!card.answer || !only.length) return changes
    const { by: author, text } = card.answer
    await history.discard(turn, { ...step, only }, author)
    const speaker = speakerOnCard(this.parts, turn.chat, author)
    if (text) queue.add(turn.chat, { author, text, speaker })
    const discarded = new Set(only)
    return changes.filter(({ path }) => !discarded.has(path))
  }

  /** The buttons that commands ask for. One that fails costs only its own. */
  private async offers(chat: string): Promise<Pick[]> {
    const offers: Pick[] = []
    for (const command of this.parts.commands.all()) {
      const label = await Promise.try(() => command.onReceipt?.(chat)).catch(() => undefined)
      if (label) offers.push({ label, command: `/${command.name}` })
    }
    return offers
  }

  private receiptOf(
    turn: TurnFacts,
    { id }: Workspace,
    changes: FileChange[],
    hasCheck: boolean,
    offers: Pick[],
  ): Receipt {
    const { number, credits, startedAt, endedAt } = turn
    const { origin } = this.parts.workspaces.facts(id)
    const picks = [
      { label: 'Diff', command: `/diff ${number}` },
      { label: 'Undo', command: `/undo ${number}` },
      origin && !origin.direct ? { label: 'Apply', command: '/apply' } : [],
      offers,
      hasCheck ? { label: 'Run checks', command: '/check' } : [],
    ]
    return {
      turn: number,
      files: changes.slice(0, LISTED_FILES).map(shownChange),
      fileCount: changes.length,
      added: changes.reduce((sum, { added }) => sum + added, 0),
      removed: changes.reduce((sum, { removed }) => sum + removed, 0),
      credits,
      ms: (endedAt ?? startedAt) - startedAt,
      picks: picks.flat().map((pick) => ({ ...pick, forChat: true })),
    }
  }
}
