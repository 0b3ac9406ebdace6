import type { RichText, Span } from './contract.ts'

type Style = Span extends infer Each
  ? Each extends Span
    ? Omit<Each, 'start' | 'end'>
    : never
  : never

const URL_CHARS_PER_SPAN = 100
/** A platform takes a message without one of these for an empty one. */
const VISIBLE = /[^\s\p{Cc}\p{Default_Ignorable_Code_Point}\u2800]/u

/** Builds rich text from left to right. */
export class Writer implements RichText {
  text = ''
  readonly spans: Span[] = []

  add(text: string): this {
    this.text += text
    return this
  }

  styled(style: Style, content: string | (() => void)): this {
    const span = { ...style, start: this.text.length, end: 0 }
    // Pushed before its content, so that spans stay in the order in which they start.
    const position = this.spans.push(span) - 1
    if (typeof content === 'string') this.add(content)
    else content()
    span.end = this.text.length
    if (span.end === span.start) this.spans.splice(position, 1)
    return this
  }
}

export function plain(text: string): RichText {
  return { text, spans: [] }
}

/** One below the other, with a blank line between. */
export function join(first: RichText, second: RichText): RichText {
  if (!first.text.trim()) return { text: second.text, spans: second.spans }
  if (!second.text.trim()) return { text: first.text, spans: first.spans }
  const shift = first.text.length + 2
  const moved = second.spans.map((span) => ({
    ...span,
    start: span.start + shift,
    end: span.end + shift,
  }))
  return { text: `${first.text}\n\n${second.text}`, spans: [...first.spans, ...moved] }
}

/** Cuts rich text into messages within the limits, between paragraphs or lines where it can. */
export function split(rich: RichText, limits: { chars: number; spans: number }): RichText[] {
  const parts: RichText[] = []
  const text = rich.text.toWellFormed()
  let open: Span[] = []
  let next = 0
  for (let start = 0; start < text.length;) {
    open = open.filter((span) => span.end > start)
    const candidates = [...open, ...rich.spans.slice(next, next + limits.spans + 1)]
    const oneTooMany = candidates[fitting(candidates, limits.spans).length]
    const limit = Math.min(start + limits.chars, Math.max(oneTooMany?.start ?? Infinity, start + 2))
    const end = limit >= text.length ? text.length : cutBefore(text, start, limit)
    for (let span = rich.spans[next]; span && span.start < end; span = rich.spans[++next]) {
      open.push(span)
    }
    const part = slice(text, open, start, end)
    if (VISIBLE.test(part.text)) parts.push({ ...part, spans: fitting(part.spans, limits.spans) })
    start = end
  }
  return parts
}

/** As many of the first spans as there is room for. */
function fitting(spans: Span[], room: number): Span[] {
  return spans.filter((span) => {
    room -= span.style === 'link' ? Math.ceil(span.url.length / URL_CHARS_PER_SPAN) : 1
    return room >= 0
  })
}

function cutBefore(text: string, start: number, limit: number): number {
  const window = text.slice(start, limit)
  for (const gap of ['\n\n', '\n', ' ']) {
    const position = window.lastIndexOf(gap)
    if (position >= window.length / 2) return start + position + gap.length
  }
  return window.isWellFormed() ? limit : limit - 1
}

/** Platforms trim a message, so blank lines at its ends go. The indent of its first line stays. */
function slice(text: string, spans: Span[], from: number, to: number): RichText {
  const whole = text.slice(from, to).trimEnd()
  const blank = whole.length - whole.trimStart().length
  const start = from + (blank ? whole.lastIndexOf('\n', blank - 1) + 1 : 0)
  const end = from + whole.length
  return {
    text: text.slice(start, end),
    spans: spans
      .map((span) => ({
        ...span,
        start: Math.max(span.start, start) - start,
        end: Math.min(span.end, end) - start,
      }))
      .filter((span) => span.end > span.start),
  }
}
