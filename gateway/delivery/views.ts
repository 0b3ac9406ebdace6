// What a chat app shows for each part of a transcript.
import type { Card, FileDiff, Receipt } from '../chat/events.ts'
import type { Item, ItemOf } from '../chat/transcript.ts'
import { count, oneLine, shorten } from '../text.ts'
import { changeLine, receiptLine } from '../undo/words.ts'
import type { Button, RichText } from './contract.ts'
import { plain, Writer } from './rich-text.ts'

/** Diffs beyond this are cut, and the card says so. A command is always shown whole. */
const DIFF_CHARS = 12_000
const LINE_CHARS = 500
const LISTED_FILES = 30
const FILE_BUTTONS = 12
const CHECKS = { running: '▸', passed: '✓', failed: '✗' }
const LEVELS = { info: '', warning: '⚠️ ', error: '⚠️ ' }

/** A message of any length. The outbox splits it, and puts the buttons on the last part. */
export interface Content extends RichText {
  buttons?: Button[]
  notify?: boolean
  offersCommands?: boolean
  /** Only a turn's progress, which waits for everything else. */
  soft?: boolean
}

export function cardContent(card: Card, elsewhere?: string): Content {
  const out = new Writer()
  if (elsewhere) out.styled({ style: 'italic' }, `From the chat “${elsewhere}”`).add('\n')
  out.styled({ style: 'bold' }, card.title)
  if (card.text) out.add(`\n${card.text}`)
  if (card.command) out.add('\n').styled({ style: 'block', language: 'bash' }, card.command)
  for (const path of card.paths ?? []) out.add('\n').styled({ style: 'code' }, path)
  if (card.input) out.add('\n').styled({ style: 'block', language: 'json' }, card.input)
  writeDiffs(out, card.diffs ?? [])
  const files = (card.files ?? []).map(
    (file, position) => `${file.keep ? '☑' : '☐'} ${position + 1}. ${changeLine(file)}`,
  )
  writeList(out, files, files.length)
  if (card.reason && card.state === 'open') out.add('\n').styled({ style: 'italic' }, card.reason)
  for (const { id, label, description, always } of card.choices) {
    if (description && (card.state === 'open' || !always || id === card.answer?.choice))
      out.add('\n• ').styled({ style: 'bold' }, label).add(`: ${description}`)
  }

  const open = card.state === 'open'
  const canDeny = card.choices.some((choice) => choice.effect === 'deny')
  if (!open) out.add('\n\n').styled({ style: 'bold' }, card.verdict ?? '')
  else if (card.typed) out.add('\n\n').styled({ style: 'italic' }, 'Or type your answer.')
  else if (files.length)
    out
      .add('\n\n')
      .styled({ style: 'italic' }, 'Press a file to untick it, or reply “discard 1 3”.')
  else if (canDeny)
    out.add('\n\n').styled({ style: 'italic' }, 'To say why not, reply “deny <reason>”.')

  const toggles = files.slice(0, FILE_BUTTONS).map((label) => ({ label, effect: undefined }))
  // Only the plain Allow stands out, so that a hasty thumb does not allow something for good.
  const choices = card.choices.map((each) => (each.always ? { ...each, effect: undefined } : each))
  const buttons = [...choices, ...toggles].map(({ label, effect }, position) => ({
    // One blank label would have the whole card refused.
    label: oneLine(label, 60).toWellFormed() || `Choice ${position + 1}`,
    data: `${card.id}:${position}`,
    effect,
  }))
  return { text: out.text, spans: out.spans, buttons: open ? buttons : [], notify: open }
}

export function receiptContent(receipt: Receipt): Content {
  const { files, fileCount, check } = receipt
  const out = new Writer().styled({ style: 'bold' }, receiptLine(receipt))
  writeList(out, files.map(changeLine), fileCount)
  if (!check) return out
  const [outcome, ...output] = check.report.split('\n')
  out.add(`\n\n${CHECKS[check.state]} ${outcome}`)
  if (check.state === 'failed' && output.length)
    out.add('\n').styled({ style: 'block' }, output.join('\n'))
  return out
}

/** A short diff is shown. A long one comes as a file, if the app takes files. */
export function diffContent(
  { title, diffs, cut }: ItemOf<'diff'>,
  takesFiles: boolean,
): { content: Content; file?: string } {
  const out = new Writer().styled({ style: 'bold' }, title)
  const whole = diffs.map(({ path, patch }) => `--- ${path}\n+++ ${path}\n${patch}\n`).join('')
  const file = takesFiles && whole.length > DIFF_CHARS / 4 ? whole : undefined
  if (file)
    writeList(
      out,
      diffs.map(({ path }) => path),
      diffs.length,
    )
  else writeDiffs(out, diffs)
  if (cut) out.add('\n').styled({ style: 'bold' }, 'There is more than can be shown.')
  return { content: out, file }
}

/** The address stands in the text, since apps refuse to link a word to `localhost`. */
export function widgetContent({ seq, widget }: ItemOf<'widget'>, page: string): Content {
  const out = new Writer().add('Widget: ').styled({ style: 'code' }, widget.title)
  return out.add(`\n${page}#${seq}\nIt opens in an owner’s browser.`)
}

/** The card or picker, and the position of the choice that a button stands for. */
export function readButton(data: string): { id: string; position: number } {
  const [, id = '', position] = /^(.+):(\d+)$/.exec(data) ?? []
  return { id, position: Number(position) }
}

/** Nothing for what a chat app does not show, or shows as part of the turn's status. */
export function itemContent(item: Item): Content | undefined {
  switch (item.type) {
    case 'notice':
      return { ...plain(LEVELS[item.level] + item.text), notify: item.notify }
    case 'turn_end': {
      if (!item.reason) return undefined
      if (item.outcome === 'stopped') return plain(item.reason)
      if (item.outcome === 'parked')
        return plain(`${item.reason} The turn is parked, and goes on when you answer its card.`)
      const what = item.outcome === 'failed' ? 'failed' : 'was interrupted'
      // The card that follows it makes the sound.
      return plain(`⚠️ The turn ${what}. ${item.reason}`)
    }
    default:
      return undefined
  }
}

/** What has become of a message: news only to its sender, and only if it did not run at once. */
export function promptContent({ state, text }: ItemOf<'prompt'>): Content {
  const words = {
    queued: 'Queued, to run after this turn',
    steering: 'Passed to the running turn',
    joined: 'Joined the turn',
    started: 'Started',
    withdrawn: 'Withdrawn before it ran',
  }
  return new Writer().styled({ style: 'italic' }, `${words[state]}: ${oneLine(text, 80)}`)
}

/** A message that was sent from somewhere else, so that the answer to it makes sense here. */
export function echoContent({ author, text }: ItemOf<'prompt'>): Content {
  const out = new Writer().styled({ style: 'bold' }, author.name).add('\n')
  return out.styled({ style: 'quote' }, oneLine(text, 1000))
}

function writeList(out: Writer, lines: string[], total: number): void {
  for (const line of lines.slice(0, LISTED_FILES))
    out.add('\n').styled({ style: 'code' }, oneLine(line, 200))
  if (total > LISTED_FILES) out.add(`\nand ${total - LISTED_FILES} more, which the web app lists`)
}

function writeDiffs(out: Writer, diffs: FileDiff[]): void {
  let room = DIFF_CHARS
  const fits = diffs.reduce((sum, { patch }) => sum + patch.length + 1, 0) <= room
  // One long line must not hide all that follows it.
  const cut = (line: string): string =>
    fits || line.length <= LINE_CHARS
      ? line
      : `${shorten(line, LINE_CHARS)} [${line.length} characters in all]`
  for (const { path, patch } of diffs) {
    const lines = patch.split('\n').map(cut)
    const shown = lines.filter((line) => (room -= line.length + 1) >= 0)
    out.add('\n').styled({ style: 'code' }, path)
    if (shown.length) out.add('\n').styled({ style: 'block', language: 'diff' }, shown.join('\n'))
    if (shown.length === lines.length) continue
    const rest = count(lines.length - shown.length, 'more line')
    out.add('\n').styled({ style: 'bold' }, `Not shown: ${rest}. The web app has the whole diff.`)
  }
}
