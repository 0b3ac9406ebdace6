// Spans as Telegram's entities, which nest less freely.
import type { MessageEntity } from 'grammy/types'
import type { Span, View } from '../../gateway/api.ts'

/** Telegram ignores those that follow. */
const MAX_ENTITIES = 100
const TYPES = {
  bold: 'bold',
  italic: 'italic',
  strike: 'strikethrough',
  code: 'code',
  quote: 'blockquote',
} as const

// What Telegram turns into a ping or a command by itself, unless it is code or a link.
const MENTION = /(?<![\p{L}\p{N}_])@\w{2,}(?:[/-]\w+)*/gu
const COMMAND = /(?<![\p{L}\p{N}_/<>])\/\w+(?:@\w+)?(?![\p{L}\p{N}_/<>])(?:[.-]\w+)*/gu

export function entitiesOf({ text, spans, offersCommands }: View): MessageEntity[] {
  const styled = (...styles: Span['style'][]): Span[] =>
    spans.filter(({ style }) => styles.includes(style))
  const links = outermost(styled('link'))
  const written = without(styled('code', 'block'), links)
  const live = (offersCommands ? [MENTION] : [COMMAND, MENTION]).map((pattern) =>
    [...text.matchAll(pattern)].map(({ index, 0: { length } }): Span => {
      return { style: 'code', start: index, end: index + length }
    }),
  )
  const code = live.reduce((all, found) => [...all, ...without(found, [...all, ...links])], written)
  const quotes = outermost(styled('quote'))
  const emphasis = without(styled('bold', 'italic', 'strike'), code)

  const entities = [
    [...quotes, ...links, ...code, ...emphasis],
    [...links, ...code],
  ].find(({ length }) => length <= MAX_ENTITIES)
  if (!entities) return [{ type: 'pre', offset: 0, length: text.length }]
  return entities.sort((one, other) => one.start - other.start || other.end - one.end).map(toEntity)
}

/** Spans come in the order in which they start, the outer one first. */
function outermost(spans: Span[]): Span[] {
  let reached = 0
  return spans.filter(({ start, end }) => {
    if (start < reached) return false
    reached = end
    return true
  })
}

/** The pieces of the spans that lie outside all the holes. */
function without(spans: Span[], holes: Span[]): Span[] {
  const sorted = holes.toSorted((one, other) => one.start - other.start)
  return spans.flatMap((span) => {
    const pieces: Span[] = []
    let start = span.start
    for (const hole of sorted) {
      if (hole.end <= start || hole.start >= span.end) continue
      if (hole.start > start) pieces.push({ ...span, start, end: hole.start })
      start = hole.end
    }
    return start < span.end ? [...pieces, { ...span, start }] : pieces
  })
}

function toEntity(span: Span): MessageEntity {
  const range = { offset: span.start, length: span.end - span.start }
  if (span.style === 'link') return { type: 'text_link', url: span.url, ...range }
  if (span.style === 'block') return { type: 'pre', language: span.language, ...range }
  return { type: TYPES[span.style], ...range }
}
