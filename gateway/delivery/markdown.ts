import { decodeHTMLStrict } from 'entities/decode'
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import type { RichText } from './contract.ts'
import { plain, Writer } from './rich-text.ts'

const MAX_URL_CHARS = 2000
// The lexer's time is quadratic in a paragraph's marks, and its depth is that of the nesting.
const TOO_INTRICATE = /[^\n]{20000}|^[ \t>*+-]{200}/m

/** An agent's Markdown, finished or not, as rich text. HTML in it stays text. */
export function fromMarkdown(markdown: string): RichText {
  if (TOO_INTRICATE.test(markdown)) return plain(markdown)
  const out = new Writer()
  writeBlocks(out, Lexer.lex(markdown), '', '\n\n')
  return out
}

function writeBlocks(out: Writer, tokens: Token[], indent: string, gap: string): void {
  const blocks = (tokens as MarkedToken[]).filter(({ type }) => !/^(space|checkbox)$/.test(type))
  for (const [position, token] of blocks.entries()) {
    if (position) out.add(token.type === 'list' || token.type === 'code' ? gap : gap + indent)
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
      out.styled({ style: 'block' }, tableText(token))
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
        out.styled({ style: styles[token.type] }, () => writeInline(out, token.tokens))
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
        out.add(decodeHTMLStrict(token.text))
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

function tableText(table: Tokens.Table): string {
  const rows = [table.header, ...table.rows].map((row) =>
    row.map((cell) => {
      const out = new Writer()
      writeInline(out, cell.tokens)
      const links = out.spans.flatMap((span) => (span.style === 'link' ? [span.url] : []))
      return [out.text, ...links.filter((url) => !url.startsWith(out.text))].join(' ')
    }),
  )
  const widths = table.header.map((_, column) =>
    rows.reduce((width, row) => Math.max(width, Math.min(row[column]?.length ?? 0, 40)), 0),
  )
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)))
  lines.splice(
    1,
    0,
    widths.map((width) => '─'.repeat(width)),
  )
  return lines.map((line) => line.join('  ').trimEnd()).join('\n')
}
