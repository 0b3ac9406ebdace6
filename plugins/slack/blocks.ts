// Views as Block Kit. In rich text nothing is markup, so the agent's words ping nobody.
import type { types } from '@slack/bolt'
import type { Button, RichText, Span, View } from '../../gateway/api.ts'
import { escape } from './typed.ts'

const BUTTONS_PER_BLOCK = 25
const LABEL_CHARS = 75
const URL_CHARS = 3000
const PREVIEW_CHARS = 300
const STYLES = { allow: 'primary', deny: 'danger' } as const
const ADDRESS = /\bhttps?:\/\/[^\s<>"]*[^\s<>".,:;!?)'”]/g

type Piece = types.RichTextText | types.RichTextLink

export function messageFor(view: View): { text: string; blocks: types.KnownBlock[] } {
  return {
    // Notifications show this. Unlike the blocks, it is read as markup.
    text: escape(cut(view.text, PREVIEW_CHARS)),
    blocks: [{ type: 'rich_text', elements: partsOf(view) }, ...actionsOf(view.buttons)],
  }
}

export function cut(text: string, max: number): string {
  if (text.length <= max) return text
  return `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`
}

/** Slack's parts do not nest, so code within a quote stands by itself. */
function partsOf({ text, spans: given }: RichText): types.RichTextBlockElement[] {
  const spans = [...given, ...addressesIn(text)]
  const edges = new Set([0, text.length, ...spans.flatMap(({ start, end }) => [start, end])])
  const sorted = [...edges].sort((one, other) => one - other)
  const parts: { frame?: Span; pieces: Piece[] }[] = []
  for (const [position, start] of sorted.slice(0, -1).entries()) {
    const around = spans.filter((span) => span.start <= start && start < span.end)
    const frame =
      around.find(({ style }) => style === 'block') ?? around.find(({ style }) => style === 'quote')
    let words = text.slice(start, sorted[position + 1])
    let part = parts.at(-1)
    if (!part || part.frame !== frame) {
      // A frame ends its line by itself.
      if (part?.frame && frame?.style !== 'block') words = words.replace(/^\n/, '')
      parts.push((part = { frame, pieces: [] }))
    }
    if (words) part.pieces.push(pieceOf(words, frame?.style === 'block' ? [] : around))
  }
  return parts
    .filter(({ pieces }) => pieces.length)
    .map(({ frame, pieces: elements }) => {
      if (frame?.style !== 'block') {
        return { type: frame ? 'rich_text_quote' : 'rich_text_section', elements }
      }
      return { type: 'rich_text_preformatted', elements, language: frame.language }
    })
}

/** Slack makes no link of an address in rich text. */
function addressesIn(text: string): Span[] {
  return [...text.matchAll(ADDRESS)].map(({ index, 0: url }) => {
    return { style: 'link', url, start: index, end: index + url.length }
  })
}

function pieceOf(text: string, around: Span[]): Piece {
  const marks = around.filter(({ style }) => style !== 'link' && style !== 'quote')
  const style = marks.length
    ? Object.fromEntries(marks.map((mark) => [mark.style, true]))
    : undefined
  const url = around.find((span) => span.style === 'link')?.url
  const fits = url && url.length <= URL_CHARS && URL.canParse(url)
  return fits ? { type: 'link', url, text, style } : { type: 'text', text, style }
}

function actionsOf(buttons: Button[]): types.ActionsBlock[] {
  const elements = buttons.map(({ label, data, effect }, position): types.Button => ({
    type: 'button',
    action_id: `choice-${position}`,
    text: { type: 'plain_text', text: cut(label, LABEL_CHARS), emoji: false },
    value: data,
    style: effect && STYLES[effect],
  }))
  const blocks: types.ActionsBlock[] = []
  while (elements.length) {
    blocks.push({ type: 'actions', elements: elements.splice(0, BUTTONS_PER_BLOCK) })
  }
  return blocks
}
