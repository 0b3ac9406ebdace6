import type { Audit } from '../access/audit.ts'
import type { Cards } from '../cards/cards.ts'
import { revealName } from '../cards/reveal.ts'
import type { Chats, Conversation } from '../chat/chats.ts'
import type { Author, Pick } from '../chat/events.ts'
import type { Journal } from '../chat/journal.ts'
import type { TurnFacts, Turns } from '../chat/turns.ts'
import type { Checkpoints } from '../checkpoint/checkpoints.ts'
import type { Step } from '../checkpoint/keeper/plan.ts'
import { Refusal } from '../errors.ts'
import type { Database } from '../store/database.ts'
import { count, some } from '../text.ts'
import type { Workspaces } from '../workspace/workspaces.ts'

const NOT_COVERED = 'Ignored files, and whatever was done outside the workspace, stay as they are.'
const BRANCH_MOVED = 'The chat’s branch is back where it was too, and so are its commits.'
const COMMITS_STAY =
  '⚠️ The branch was not moved back, so commits made meanwhile still hold these changes.'
const NOTED_FILES = 50

/** All that it takes to undo an undo. */
interface Undo {
  turns: number[]
  files?: Step
  /** What the agent remembered before, which is of use only until the chat has had a further turn. */
  memory?: Conversation & { turns: number; note: string | null }
  /** For a discard: the turn that it was made in, and what the agent was told of it. */
  discarded?: { turn: number; note: string }
}

export interface HistoryParts {
  db: Database
  chats: Chats
  turns: Turns
  cards: Cards
  journal: Journal
  checkpoints: Checkpoints
  workspaces: Workspaces
  audit: Audit
}

/** What the agent remembered just before a turn, if it can be taken back there. */
export function conversationBefore({ session, messageId }: TurnFacts): Conversation {
  return session && messageId ? { session, rewindTo: messageId } : { session: null, rewindTo: null }
}

/** Takes turns back, and brings them back. The caller sees to it that no agent is at work. */
export class History {
  constructor(private readonly parts: HistoryParts) {}

  /** Goes back to just before a turn. Each is reverted by itself, which spares the edits between them. */
  async rewind(first: TurnFacts, by: Author): Promise<void> {
    const { db, chats, turns } = this.parts
    const { chat, number, title } = first
    const undone = turns.standing(chat, { from: number })
    const steps = undone.flatMap(({ filesBefore: from, filesAfter: to }) =>
      from && to && from !== to ? [{ from, to }] : [],
    )
    const { files, report, kept } = await this.revert(chat, steps)
    const later = undone.length > 1 ? ` and the ${count(undone.length - 1, 'turn')} after it` : ''
    const lost = undone.filter(({ covered }) => !covered).map((turn) => String(turn.number))
    const lines = [
      `${by.name} took back “${title}”${later}, in the files and the conversation.`,
      report,
      lost.length ? `⚠️ There is no checkpoint of turn ${some(lost)}, so its changes stay.` : [],
      NOT_COVERED,
    ]
    db.transaction(() => {
      const { session, rewindTo, note, turns: latest } = chats.get(chat)
      const memory = { session, rewindTo, note, turns: latest }
      const undo = { turns: undone.map((turn) => turn.number), files, memory }
      this.remember(chat, conversationBefore(first))
      this.mark(chat, undo.turns, true, lines.flat(), [this.keep(chat, undo, 'Redo')], by)
      this.retellDiscards(chat)
      this.tellOfFork(chat)
      if (kept.length)
        chats.addNote(chat, `These hold changes that you have not seen: ${some(kept, NOTED_FILES)}`)
    })
  }

  /** Puts back some of a turn's files. The conversation stays. */
  async discard(turn: TurnFacts, step: Required<Step>, by: Author): Promise<void> {
    const { chat, number, title } = turn
    const { files, report, moved } = await this.revert(chat, [step])
    const note = [
      `In review of your work on “${title}”, the changes to these were discarded: ${some(step.only, NOTED_FILES)}`,
      moved ? 'Its commits were taken back, so what was kept is uncommitted.' : [],
    ]
      .flat()
      .join('\n')
    this.parts.db.transaction(() => {
      const undo = { turns: [], files, discarded: { turn: number, note } }
      const pick = this.keep(chat, undo, 'Bring them back')
      this.parts.chats.addNote(chat, note)
      this.mark(chat, [], true, ['The discarded changes have been taken out.', report], [pick], by)
    })
  }

  /** Undoes an undo, and any that came after it. With no `id`, the latest. */
  async redo(chat: string, id: number | undefined, by: Author): Promise<void> {
    const { db, chats } = this.parts
    const sql = `SELECT id, json FROM undos WHERE chat = ?1
      AND id >= coalesce(?2, (SELECT max(id) FROM undos WHERE chat = ?1)) ORDER BY id DESC`
    const rows = db.all<{ id: number; json: string }>(sql, chat, id ?? null)
    const earliest = rows.at(-1)?.id
    if (!earliest || earliest !== (id ?? earliest))
      throw new Refusal('conflict', 'There is no undo to take back.')

    const undos = rows.map(({ json }) => JSON.parse(json) as Undo)
    const { report, changed } = await this.revert(
      chat,
      undos.flatMap(({ files }) => files ?? []),
    )
    const turns = undos.flatMap((undo) => undo.turns)
    db.transaction(() => {
      db.run('DELETE FROM undos WHERE chat = ? AND id >= ?', chat, earliest)
      const { memory } = undos.findLast((undo) => undo.memory) ?? {}
      const isRemembered = memory?.turns === chats.get(chat).turns
      if (isRemembered) this.remember(chat, memory, memory.note)
      if (changed.length && (!isRemembered || undos.some(({ discarded }) => discarded))) {
        const names = some(changed, NOTED_FILES)
        chats.addNote(chat, `Earlier work that had been taken out is back in: ${names}`)
      }
      const what = turns.length ? count(turns.length, 'turn') : 'the discarded changes'
      this.mark(chat, turns, false, [`${by.name} brought back ${what}.`, report], [], by)
    })
  }

  /** A fork's earlier turns name the folder of the chat that they were copied from. */
  tellOfFork(chat: string): void {
    const { chats, turns, workspaces } = this.parts
    const [{ workspace }, { createdAt }] = [chats.get(chat), chats.summary(chat)]
    const [last] = turns.standing(chat, { limit: 1 })
    if (!workspace || !last || last.startedAt >= createdAt) return
    const { folder } = workspaces.get(workspace)
    chats.addNote(chat, `This is a fork. Your files are now in ${folder}; use no earlier path.`)
  }

  /** After this, no undo or redo brings back anything that the agent remembered. */
  forgetConversations(chat: string): void {
    this.parts.turns.forgetSessions(chat)
    this.parts.db.run("UPDATE undos SET json = json_remove(json, '$.memory') WHERE chat = ?", chat)
    this.remember(chat, { session: null, rewindTo: null })
  }

  private async revert(
    chat: string,
    steps: Step[],
  ): Promise<{ files?: Step; changed: string[]; kept: string[]; moved?: boolean; report: string }> {
    const { checkpoints, chats } = this.parts
    const { workspace } = chats.get(chat)
    if (!workspace || !steps.length)
      return { changed: [], kept: [], report: 'No file had been changed.' }
    const { before: from, after: to, kept, heads } = await checkpoints.revert(workspace, steps)
    const changed = (await checkpoints.changes(workspace, from, to)).map(({ path }) => path)
    const report = [
      changed.length ? `Changed back: ${some(changed.map(revealName))}` : 'No file was changed.',
      heads.stayed ? COMMITS_STAY : heads.moved ? BRANCH_MOVED : [],
      kept.length ? `⚠️ Changed since, and so left as they are: ${some(kept.map(revealName))}` : [],
    ]
    return {
      files: { from, to },
      changed,
      kept,
      moved: heads.moved,
      report: report.flat().join('\n'),
    }
  }

  /** The agent may have heard of them only in a turn that it has now forgotten. */
  private retellDiscards(chat: string): void {
    const sql = `SELECT json ->> '$.discarded.note' AS note FROM undos JOIN turns USING (chat)
      WHERE chat = ? AND number = json ->> '$.discarded.turn' AND NOT undone ORDER BY undos.id`
    for (const { note } of this.parts.db.all<{ note: string }>(sql, chat))
      this.parts.chats.addNote(chat, note)
  }

  private remember(
    chat: string,
    { session, rewindTo }: Conversation,
    note: string | null = null,
  ): void {
    const { chats, cards } = this.parts
    chats.setSession(chat, session, rewindTo)
    chats.setNote(chat, note)
    for (const card of cards.open(chat)) {
      if (!card.files) cards.withdraw(card, 'it belongs to a conversation that has changed.')
    }
  }

  private keep(chat: string, undo: Undo, label: string): Pick {
    const sql = 'INSERT INTO undos (chat, json) VALUES (?, ?) RETURNING id'
    const { id } = this.parts.db.one<{ id: number }>(sql, chat, JSON.stringify(undo))
    return { label, command: `/redo ${id}`, forChat: true }
  }

  private mark(
    chat: string,
    numbers: number[],
    undone: boolean,
    lines: string[],
    picks: Pick[],
    by: Author,
  ): void {
    const { turns, journal, audit, chats } = this.parts
    for (const number of numbers)
      turns.note({ chat, number }, { undone: Number(undone), concluded: 1 })
    journal.write(chat, by, { type: 'undo', turns: numbers, undone, text: lines.join('\n'), picks })
    audit.record(undone ? 'turns.undone' : 'turns.redone', by, { chat, turns: numbers })
    chats.touch(chat)
  }
}
