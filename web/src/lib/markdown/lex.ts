import { Marked, Tokenizer, type MarkedToken, type TokensList } from 'marked'
import { mathsRules, type Maths } from './maths/delimiters.ts'

/** Text that is shown as it was written, and why. */
export interface Unread {
  type: 'unread'
  raw: string
  reason: string
}

export type Block = MarkedToken | Maths | Unread

const LONGEST_MS = 2000
const DEEPEST = 24
/** What one reading may ask the page to draw, counted in runs of text. */
const MOST_WORK = 60_000
const WORK = { run: 1, block: 5, formula: 15, code: 100 }

let left = { work: 0, depth: 0, until: 0 }

/** marked cannot be stopped from outside, so each of its steps passes through here. */
function spend(work: number): undefined {
  left.work -= work
  if (left.work < 0 || performance.now() > left.until) throw new RangeError('Too much work')
}

function nested<Result>(read: () => Result): Result {
  if (left.depth-- < 0) throw new RangeError('Nested too deeply')
  const result = read()
  left.depth++
  return result
}

const usual = Tokenizer.prototype

const marked = new Marked({
  breaks: true,
  extensions: [
    ...mathsRules(() => spend(WORK.formula)),
    { name: 'blockStep', level: 'block', tokenizer: () => spend(WORK.block) },
    { name: 'inlineStep', level: 'inline', tokenizer: () => spend(WORK.run) },
  ],
  tokenizer: {
    // With no rule for HTML, it is text like any other.
    html: () => undefined,
    tag: () => undefined,
    blockquote(source) {
      return nested(() => usual.blockquote.call(this, source))
    },
    list(source) {
      const list = nested(() => usual.list.call(this, source))
      spend(WORK.block * (list?.items.length ?? 0))
      return list
    },
    emStrong(...read) {
      return nested(() => usual.emStrong.apply(this, read))
    },
    code(source) {
      const code = usual.code.call(this, source)
      if (code) spend(WORK.code)
      return code
    },
    fences(source) {
      const code = usual.fences.call(this, source)
      if (code) spend(WORK.code)
      return code
    },
    table(source) {
      // Paid for first: short rows are filled up, so a few bytes can ask for millions of cells.
      const lines = this.rules.block.table.exec(source)?.[0].split('\n')
      if (lines?.[1]) spend(WORK.run * lines.length * lines[1].split(/-+/).length)
      return usual.table.call(this, source)
    },
  },
})

/** Reads Markdown, and throws if that would hold up the page. */
export function lex(text: string): TokensList {
  left = { work: MOST_WORK, depth: DEEPEST, until: performance.now() + LONGEST_MS }
  return marked.lexer(text)
}
