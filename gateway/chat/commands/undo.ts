import { requireApprover } from '../../access/people.ts'
import type { Goals } from '../../budget/goals.ts'
import { shownDiff } from '../../cards/reveal.ts'
import type { Checkpoints } from '../../checkpoint/checkpoints.ts'
import { Refusal } from '../../errors.ts'
import { count } from '../../text.ts'
import { fork, type ForkParts } from '../../undo/fork.ts'
import type { Receipts } from '../../undo/receipts.ts'
import { spanOf } from '../../undo/span.ts'
import type { Queue } from '../queue.ts'
import type { Runners } from '../runners.ts'
import { speakerOf, type TurnFacts } from '../turns.ts'
import { checkMessage } from '../wording.ts'
import type { Call, Command } from './contract.ts'
import { requireReviewed, settled, workspaceOf, type SettledParts } from './settled.ts'

const LISTED = 10
const DIFF_CHARS = 500_000

export interface UndoParts extends SettledParts, ForkParts {
  runners: Runners
  queue: Queue
  goals: Goals
  receipts: Receipts
  checkpoints: Checkpoints
}

/** The commands that look at a chat's turns, and go back in them. */
export function undoCommands(parts: UndoParts): Command[] {
  return [
    {
      name: 'diff',
      usage: '[turn]',
      summary: 'Show what has changed in this chat, or in one turn',
      run: (call) => diff(parts, call),
    },
    {
      name: 'undo',
      usage: '[turn]',
      summary: 'Take back the last turn: its files and its part of the conversation',
      run: (call) => undo(parts, call),
    },
    {
      name: 'rewind',
      usage: '[turn]',
      summary: 'Go back to just before an earlier message',
      run: (call) =>
        call.args ? rewind(parts, call, () => standing(parts, call)) : list(parts, call),
    },
    {
      name: 'retry',
      usage: '[turn:] [new words]',
      summary: 'Take back the last turn, and send its message again',
      run: (call) => retry(parts, call),
    },
    {
      name: 'redo',
      summary: 'Bring back what the last undo took',
      run(call) {
        const id = call.args ? numberIn(call, 'Say /redo, with nothing after it.') : undefined
        return change(parts, call, (chat) => parts.history.redo(chat, id, call.person))
      },
    },
    {
      name: 'fork',
      usage: '[turn]',
      summary: 'Begin a tangent, with its own copy of the files and the conversation',
      run: (call) => tangent(parts, call),
    },
  ]
}

async function diff(parts: UndoParts, call: Call): Promise<void> {
  const { checkpoints, journal } = parts
  const { chat, workspace } = workspaceOf(parts, call)
  const turn = call.args ? named(parts, call) : undefined
  const span = await spanOf(parts, chat, workspace.id, turn)
  if (!span) return call.reply('No file has been changed.')
  const { diffs, cut } = await checkpoints.diffs(workspace.id, span.from, span.to, DIFF_CHARS)
  if (!diffs.length && !cut) return call.reply('No file has been changed.')
  const title = turn ? `Changed by “${turn.title}”` : 'Changed since this chat began'
  journal.write(chat, call.person, { type: 'diff', title, diffs: diffs.map(shownDiff), cut })
}

function undo(parts: UndoParts, call: Call): Promise<void> | void {
  const { chat } = workspaceOf(parts, call)
  if (!call.args) return rewind(parts, call, () => latest(parts, call))
  // A button on an old receipt must not take back more than it seems to.
  const { number, title } = standing(parts, call)
  const later = parts.turns.standing(chat, { from: number + 1 }).length
  if (!later) return rewind(parts, call, () => standing(parts, call))
  const pick = {
    label: `Take back ${count(later + 1, 'turn')}`,
    command: `/rewind ${number}`,
    forChat: true,
  }
  call.reply(
    `Going back to before “${title}” also takes back the ${count(later, 'turn')} after it.`,
    [pick],
  )
}

/**
 * With a turn's number, that turn and all after it. New words take the place of the message and of
 * what joined it. A colon parts the two, since words may well begin with a number.
 */
function retry(parts: UndoParts, call: Call): Promise<void> {
  const { person, place } = call
  const [, args = '', words = ''] = /^(?:(\d+)(?:$|:(?!\d)))?\s*(.*)$/s.exec(call.args) ?? []
  const first = (): TurnFacts => (args ? standing(parts, { ...call, args }) : latest(parts, call))
  const { text: before = '', files = [], note } = first().prompt ?? {}
  const text = words || before
  const wordsOnly = !words && first().speaker.wordsOnly
  checkMessage(text, files.length > 0)
  return rewind(parts, call, first, (chat) => {
    if (note) parts.chats.addNote(chat, note)
    const speaker = { ...speakerOf(person, place), ...(wordsOnly && { wordsOnly }) }
    parts.runners.of(chat).send({ author: person, speaker, place: place?.key, text, files })
  })
}

function list(parts: UndoParts, call: Call): void {
  const turns = parts.turns.standing(call.current ?? '', { limit: LISTED })
  if (!turns.length) return call.reply('There is no turn to take back.')
  const picks = turns.map(({ number, title }) => ({
    label: `${number}. ${title}`,
    command: `/rewind ${number}`,
    forChat: true,
  }))
  const how = 'Press one, or send /rewind and its number, to go back to just before it.'
  call.reply([...picks.map(({ label }) => label), '', how].join('\n'), picks)
}

/** `first` is asked only when the commands before this one are done, as they may undo turns too. */
function rewind(
  parts: UndoParts,
  call: Call,
  first: () => TurnFacts,
  then?: (chat: string) => void,
): Promise<void> {
  first()
  return change(parts, call, async (chat) => {
    await parts.history.rewind(first(), call.person)
    parts.goals.end(chat, `was stopped by ${call.person.name}`)
    then?.(chat)
  })
}

function change(
  parts: UndoParts,
  call: Call,
  work: (chat: string) => Promise<void>,
): Promise<void> {
  requireApprover(call.person, 'take turns back or bring them back')
  const { chat } = settled(parts, call)
  return parts.runners.of(chat).asleep(async () => {
    await parts.receipts.catchUp(chat)
    requireReviewed(parts, chat)
    parts.chats.setUnapplied(chat, true)
    return work(chat)
  })
}

async function tangent(parts: UndoParts, call: Call): Promise<void> {
  const { chat, workspace } = settled(parts, call)
  const id = await parts.runners.of(chat).errand(async () => {
    await parts.receipts.catchUp(chat)
    requireReviewed(parts, chat)
    if (parts.queue.size(chat))
      throw new Refusal('conflict', 'A message is waiting. Try again once it has run, or /stop it.')
    const before = call.args ? standing(parts, call) : undefined
    return fork(parts, { chat, workspace, before, by: call.person, place: call.place?.key })
  })
  const from = call.args ? ' from just before that turn' : ''
  const text = `Went on in a fork${from}, with its own copy of the files. /resume ${chat} returns.`
  call.goTo(id, text, true)
}

function latest({ turns }: UndoParts, call: Call): TurnFacts {
  const [turn] = turns.standing(call.current ?? '', { limit: 1 })
  if (turn) return turn
  throw new Refusal('conflict', 'There is no turn to take back.')
}

function named({ turns }: UndoParts, call: Call): TurnFacts {
  const turn = turns.get(
    call.current ?? '',
    numberIn(call, 'Give a turn’s number. /rewind lists them.'),
  )
  if (turn) return turn
  throw new Refusal('not_found', 'There is no such turn. /rewind lists them.')
}

function standing(parts: UndoParts, call: Call): TurnFacts {
  const turn = named(parts, call)
  if (turn.undone) throw new Refusal('conflict', 'That turn has been taken back already.')
  return turn
}

function numberIn({ args }: Call, otherwise: string): number {
  const [, digits] = /^(?:turn\s*|#)?(\d{1,9})\.?$/i.exec(args) ?? []
  if (digits) return Number(digits)
  throw new Refusal('invalid', otherwise)
}
