import type { Token, Tokens } from 'marked'
import { lex, type Block } from './lex.ts'

const LONGEST = 200_000
const TOO_LONG = 'Past 200,000 characters, a text is shown as it was written.'
const TOO_HARD = 'This is too intricate to format, so it is shown as it was written.'
/** More text can still join the last block, item or row to the one before it. */
const UNSETTLED = 2

/** The start of a list or a table that is still growing. */
type Begun = Tokens.List | Tokens.Table

/** Reads a growing text. What has settled is read once, and stays the same object. */
export class Blocks {
  private settled: Block[] = []
  private begun?: Begun
  /** The text of those two. */
  private settledText = ''
  /** The text that could not be read, so that it is not tried again with every piece. */
  private refused?: string
  private last: Block[] = []
  private lastLinks = '{}'

  of(written: string): Block[] {
    const text = written.replace(/\r\n?/g, '\n')
    if (!text.startsWith(this.refused ?? this.settledText)) this.forget()
    const end = text.length > LONGEST ? text.lastIndexOf('\n', LONGEST) + 1 : text.length
    if (!this.refused) {
      try {
        this.last = this.read(text.slice(0, end))
        if (end === text.length) return this.last
        return [...this.last, { type: 'unread', raw: text.slice(end), reason: TOO_LONG }]
      } catch {
        this.refused = text
      }
    }
    const raw = text.slice(this.settledText.length)
    const read = this.begun ? [...this.settled, this.begun] : this.settled
    return [...read, { type: 'unread', raw, reason: TOO_HARD }]
  }

  private read(text: string): Block[] {
    const head = this.begun?.type === 'table' ? this.begun.raw : ''
    const rest = head + text.slice(this.settledText.length)
    const lexed = lex(rest)
    // A link's definition reaches blocks anywhere, so a text that has one is always read whole.
    const links = JSON.stringify(lexed.links)
    const isBroken = this.begun && lexed[0]?.type !== this.begun.type
    if (this.settledText && (links !== '{}' || isBroken)) {
      this.forget()
      return this.read(text)
    }

    const tokens = lexed.filter(({ type }) => type !== 'space') as Block[]
    const fresh = tokens.map((token, position) => {
      if (position === 0 && this.begun) return join(this.begun, token as Begun)
      const old = this.last[this.settled.length + position]
      const isSame = old?.raw === token.raw && old.type === token.type
      return isSame && (links === this.lastLinks || !token.raw.includes('[')) ? old : token
    })
    const blocks = [...this.settled, ...fresh]
    this.lastLinks = links

    const cut = links === '{}' && (cutWithin(lexed, tokens) ?? cutBetween(lexed, tokens))
    if (cut && rest.startsWith(cut.before)) {
      this.settled = blocks.slice(0, -cut.open)
      this.begun = cut.open === 1 ? startOf(blocks.at(-1) as Begun) : undefined
      this.settledText += cut.before.slice(head.length)
    }
    return blocks
  }

  private forget(): void {
    this.settled = []
    this.last = []
    this.settledText = ''
    this.begun = this.refused = undefined
  }
}

/** A place from which the text can be read by itself, and how many blocks are open after it. */
interface Cut {
  before: string
  open: number
}

const rawOf = (tokens: { raw: string }[]): string => tokens.map(({ raw }) => raw).join('')
const linesOf = ({ raw }: Tokens.Table, count: number): string =>
  `${raw.split('\n', count).join('\n')}\n`

function textBefore(lexed: Token[], token: Token): string {
  return rawOf(lexed.slice(0, lexed.indexOf(token)))
}

function cutBetween(lexed: Token[], blocks: Block[]): Cut | undefined {
  const first = blocks.length > UNSETTLED && blocks.at(-UNSETTLED)
  const before = first ? textBefore(lexed, first) : ''
  return before.endsWith('\n\n') ? { before, open: UNSETTLED } : undefined
}

function cutWithin(lexed: Token[], blocks: Block[]): Cut | undefined {
  const last = blocks.at(-1)
  let start: string
  if (last?.type === 'list' && last.items.length > UNSETTLED)
    start = rawOf(last.items.slice(0, -UNSETTLED))
  else if (last?.type === 'table' && last.rows.length > UNSETTLED)
    start = linesOf(last, 2 + last.rows.length - UNSETTLED)
  else return undefined
  return { before: textBefore(lexed, last) + start, open: 1 }
}

/** A table keeps its heading as its text, because the later rows cannot be read without it. */
function startOf(block: Begun): Begun {
  return block.type === 'list'
    ? { ...block, raw: '', items: block.items.slice(0, -UNSETTLED) }
    : { ...block, raw: linesOf(block, 2), rows: block.rows.slice(0, -UNSETTLED) }
}

function join(start: Begun, rest: Begun): Begun {
  return start.type === 'list'
    ? { ...start, items: [...start.items, ...(rest as Tokens.List).items] }
    : { ...start, rows: [...start.rows, ...(rest as Tokens.Table).rows] }
}
