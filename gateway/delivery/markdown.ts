import { createContext, Script, type Context } from 'node:vm'
import defer * as entities from 'entities/decode'
import defer * as marked from 'marked'
import type { MarkedToken, Token, Tokens } from 'marked'
import type { RichText } from './contract.ts'
import { plain, Writer } from './rich-text.ts'

const MAX_URL_CHARS = 2000
const TILDE: Token = { type: 'text', raw: '~', text: '~' }
/** The widest table that a phone shows without wrapping it. */
const TABLE_CHARS = 36
/** Many times what the longest answer needs. Some odd texts would take the lexer minutes. */
const RENDER_MS = 500
const TRIES = 5

// Only a script can be given a time limit, so this one calls back out.
const CALL_WORK = new Script('work()')
let context: Context | undefined

/** An agent's Markdown, finished or not, as rich text. HTML in it stays text. */
export function fromMarkdown(markdown: string): RichText {
  const out = new Writer()
  const write = (tokens: Token[]): RichText => {
    writeBlocks(out, tokens, '', '\n\n')
    return out
  }
  // As it was written, it is still whole.
  return readMarkdown(markdown, write) ?? plain(markdown)
}

/** What `use` makes of its tokens. Nothing if that takes too long, or they are nested too deep. */
export function readMarkdown<Result>(
  markdown: string,
  use: (tokens: Token[]) => Result,
): Result | undefined {
  context ??= createContext()
  // Both load at their first use, which must not be cut short.
  const { Lexer } = marked
  entities.decodeHTMLStrict('')
  context.work = (): Result => use(Lexer.lex(markdown))
  const began = busyMs()
  // The limit goes by the clock, and a busy machine may have given this thread little of that time.
  for (let tries = 0; tries < TRIES && busyMs() - began < RENDER_MS / 2; tries++) {
    try {
      return CALL_WORK.runInContext(context, { timeout: RENDER_MS }) as Result
    } catch {
      // It took too long, or is nested too deep.
    }
  }
  return undefined
}

function busyMs(): number {
  const { user, system } = process.threadCpuUsage()
  return (user + system) / 1000
}

function writeBlocks(out: Writer, tokens: Token[], indent: string, gap: string): void {
  const blocks = (tokens as MarkedToken[]).filter(({ type }) => !/^(space|checkbox)$/.test(type))
  for (const [position, token] of blocks.entries()) {
    if (position) out.add(token.type === 'list' || token.type === 'code' ? gap : gap + indent)
    // A list that opens an item would otherwise put its mark and indent after that item's.
    else if (indent && token.type === 'list') out.add('\n')
    writeBlock(out, token, indent)
  }
}

function writeBlock(out: Writer, token: MarkedToken, indent: string): void {
  switch (token.type) {
    case 'heading':
      out.styled({ style: 'bold' }, () => writeInline(out, token.tokens))
      break
    case 'code':
      out.styled(
        { style: 'block', language: /^[\w+#-]{1,32}/.exec(token.lang ?? '')?.[0] },
        token.text,
      )
      break
    case 'blockquote':
      out.styled({ style: 'quote' }, () => writeBlocks(out, token.tokens, indent, '\n\n'))
      break
    case 'list':
      writeList(out, token, indent)
      break
    case 'table':
      writeTable(out, token)
      break
    case 'hr':
      out.add('———')
      break
    case 'paragraph':
    case 'text':
      writeInline(out, token.tokens ?? [token])
      break
    default:
      out.add(token.raw.trimEnd())
  }
}

function writeList(out: Writer, list: Tokens.List, indent: string): void {
  for (const [position, item] of list.items.entries()) {
    const number = list.ordered ? `${Number(list.start) + position}.` : '•'
    const mark = item.task ? (item.checked ? '☑' : '☐') : number
    out.add(`${position ? '\n' : ''}${indent}${mark} `)
    writeBlocks(out, item.tokens, `${indent}   `, '\n')
  }
}

function writeInline(out: Writer, tokens: Token[]): void {
  const styles = { strong: 'bold', em: 'italic', del: 'strike' } as const
  for (const token of tokens as MarkedToken[]) {
    switch (token.type) {
      case 'strong':
      case 'em':
      case 'del':
        // One tilde means "about" or a home folder far more often than it strikes out.
        if (/^~[^~]/.test(token.raw)) writeInline(out.add('~'), [...token.tokens, TILDE])
        else out.styled({ style: styles[token.type] }, () => writeInline(out, token.tokens))
        break
      case 'codespan':
        out.styled({ style: 'code' }, token.text)
        break
      case 'link':
      case 'image':
        writeLink(out, token)
        break
      case 'br':
        out.add('\n')
        break
      case 'escape':
        out.add(token.text)
        break
      case 'text':
        out.add(entities.decodeHTMLStrict(token.text))
        break
      case 'checkbox':
        break
      default:
        out.add(token.raw)
    }
  }
}

function writeLink(out: Writer, { href, text, tokens }: Tokens.Link | Tokens.Image): void {
  const label = (): void => (text ? writeInline(out, tokens) : void out.add(href))
  const url = href.length <= MAX_URL_CHARS ? URL.parse(href) : null
  // A chat app can open neither a file nor a host without a domain, and may refuse the message.
  if (url && /^https?:$/.test(url.protocol) && url.hostname.includes('.')) {
    out.styled({ style: 'link', url: url.href }, label)
  } else {
    label()
    if (text && !href.endsWith(text)) out.add(` (${href})`)
  }
}

/** A grid if that fits a phone and hides no link, and otherwise a paragraph for each row. */
function writeTable(out: Writer, { header, rows }: Tokens.Table): void {
  const cells = [header, ...rows].map((row) =>
    row.map(({ tokens }) => {
      const cell = new Writer()
      writeInline(cell, tokens)
      return cell
    }),
  )
  const widths = header.map((_, column) =>
    cells.reduce((width, row) => Math.max(width, row[column]?.text.length ?? 0), 0),
  )
  const rule = widths.map((width) => '─'.repeat(width)).join('  ')
  const linked = cells.flat().some(({ spans }) => spans.some(({ style }) => style === 'link'))
  if (!rows.length || (rule.length <= TABLE_CHARS && !linked)) {
    const lines = cells.map((row) =>
      row
        .map(({ text }, column) => text.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    out.styled({ style: 'block' }, lines.toSpliced(1, 0, rule).join('\n'))
    return
  }
  for (const [position, row] of rows.entries()) {
    for (const [column, { tokens }] of row.entries()) {
      if (position || column) out.add(column ? '\n' : '\n\n')
      const name = header[column]?.tokens ?? []
      out.styled({ style: 'bold' }, () => writeInline(out, name)).add(name.length ? ': ' : '')
      writeInline(out, tokens)
    }
  }
}
