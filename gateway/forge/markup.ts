// Text on its way from a forge to the agent, and from the agent to a forge.
import type { MarkedToken, Token, Tokens } from 'marked'
import { readMarkdown } from '../delivery/markdown.ts'
import { Refusal } from '../errors.ts'
import { shorten } from '../text.ts'

const JOINER = '\u2060'
/** Stands for a `<` that is no markup, while markup is taken out. It is itself invisible. */
const SHIELD = '\u0001'
const INVISIBLE = /(?![\t\n])[\p{Cc}\p{Default_Ignorable_Code_Point}\p{Cf}]/gu
const UNSHOWN = 'script|style|template|noscript|noembed|noframes|iframe|object|title|video|audio'
const HIDDEN = new RegExp(
  [
    '<!--[^]*?(?:-->|$)',
    `<(${UNSHOWN})\\b[^]*?(?:</\\1\\s*>|$)`,
    `<([a-z]\\w*)\\s[^<>]*\\b(?:hidden|display\\s*:\\s*none)[^]*?(?:</\\2\\s*>|$)`,
    `<[!?/a-z](?:"[^"]*"|'[^']*'|[^>"'])*(?:>|[^]*)`,
  ].join('|'),
  'gi',
)
// A squashed merge puts a description in a commit's message, where even code is read for these.
const CLOSING =
  /\b(clos|fix|resolv|implement|reopen)(?=[a-z]{0,4}(?:[\W_]{1,20}issues?)?[\W_]{0,20}(?:[\w./-]{0,200}[#!]\d|gh-\d|https?:))/gi
const QUOTED_CHARS = 30_000

interface Style {
  text(text: string): string
  code(text: string): string
  html(html: string): string
  link(text: string, address: string): string
}

const FOR_AGENT: Style = {
  text: (text) => text.replaceAll('<', SHIELD),
  code: (text) => text.replaceAll('<', SHIELD),
  html: (html) => html,
  link: (text, address) => (text === address ? text : `[${text}](${address})`),
}

// Not backslashes, which an address just before them would swallow.
const ENTITIES: Record<string, string> = {
  '&': 'amp',
  '<': 'lt',
  '[': 'lsqb',
  ']': 'rsqb',
  '`': 'grave',
  '\\': 'bsol',
}

const FOR_FORGE: Style = {
  text: (text) =>
    text.replace(/[&<[\]`\\]/g, (sign) => `&${ENTITIES[sign]};`).replace(/@|!$/g, `$&${JOINER}`),
  code: (text) => text,
  html: (html) => FOR_FORGE.text(html),
  link: (text, address) => `[${text}](${address.replace(/[\s()<>`\\@]/g, escaped)})`,
}

/** What a reader of the page sees: no comments, tags, link titles, definitions or invisible letters. */
export function visible(markdown: string): string {
  const shown = readMarkdown(markdown.replace(INVISIBLE, ''), (tokens) =>
    blocks(tokens, FOR_AGENT).replace(HIDDEN, ''),
  )
  if (shown === undefined) throw new Refusal('invalid', 'A text’s markup is too involved to read.')
  return shown.replaceAll(SHIELD, '<').trim()
}

/** An agent's Markdown, such that it calls nobody, closes nothing, hides nothing and loads nothing. */
export function harmless(markdown: string): string {
  const text = shorten(markdown, QUOTED_CHARS)
  return withoutClosing(readMarkdown(text, (tokens) => blocks(tokens, FOR_FORGE)) ?? fenced(text))
}

/** The same for a title or a commit's message, which are plain text. */
export function harmlessLine(text: string): string {
  return withoutClosing(text.replace(INVISIBLE, '').replaceAll('@', `@${JOINER}`))
}

/** A program's output, as it may go to a forge. */
export function harmlessOutput(text: string): string {
  return withoutClosing(fenced(text))
}

/** Data within a prompt. No line of it can pass for one of the prompt's own. */
export function quoted(text: string): string {
  return shorten(text.replace(INVISIBLE, '').trim(), QUOTED_CHARS * 3).replace(/^/gm, '> ')
}

function withoutClosing(text: string): string {
  return text.replace(CLOSING, (word) => word.slice(0, 1) + JOINER + word.slice(1))
}

function escaped(letter: string): string {
  return `%${letter.charCodeAt(0).toString(16).padStart(2, '0')}`
}

function ticksAround(code: string, least: number): string {
  const runs = code.match(/`+/g) ?? []
  return '`'.repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), least))
}

function fenced(code: string, language = ''): string {
  const fence = ticksAround(code, 3)
  return `${fence}${language}\n${code}\n${fence}`
}

function blocks(tokens: Token[], style: Style): string {
  return tokens
    .map((token) => written(token as MarkedToken, style))
    .filter(Boolean)
    .join('\n\n')
}

/** Markdown again, from only those parts of a token that are shown. */
function written(token: MarkedToken, style: Style): string {
  const inner = ({ tokens = [] }: { tokens?: Token[] }): string =>
    tokens.map((each) => written(each as MarkedToken, style)).join('')
  const row = (cells: Tokens.TableCell[]): string =>
    `| ${cells.map((cell) => inner(cell).replaceAll('|', '\\|')).join(' | ')} |`

  switch (token.type) {
    case 'code':
      return fenced(style.code(token.text), /^[\w+-]{0,20}/.exec(token.lang ?? '')?.[0])
    case 'codespan': {
      const [ticks, gap] = [ticksAround(token.text, 1), token.text.includes('`') ? ' ' : '']
      return ticks + gap + style.code(token.text) + gap + ticks
    }
    case 'html':
      return style.html(token.block ? token.raw.trim() : token.raw)
    case 'heading':
      return `${'#'.repeat(token.depth)} ${inner(token)}`
    case 'blockquote':
      return blocks(token.tokens, style).replace(/^/gm, '> ')
    case 'list':
      return token.items.map((item, at) => itemOf(item, token.ordered && at + 1, style)).join('\n')
    case 'table':
      return [
        row(token.header),
        `|${' --- |'.repeat(token.header.length)}`,
        ...token.rows.map(row),
      ].join('\n')
    case 'link':
      return style.link(inner(token), token.href)
    case 'image':
      return style.link('image', token.href)
    case 'strong':
      return `**${inner(token)}**`
    case 'em':
      return `*${inner(token)}*`
    case 'del':
      return `~~${inner(token)}~~`
    case 'paragraph':
    case 'text':
      // A footnote is shown only where something refers to it.
      if (style === FOR_AGENT && /^\[\^[^\]]+\]:/.test(token.raw)) return ''
      return token.tokens ? inner(token) : style.text(token.text)
    case 'escape':
      return style.text(token.text)
    case 'br':
      return '\n'
    default:
      return ''
  }
}

function itemOf(item: Tokens.ListItem, number: number | false, style: Style): string {
  const bullet = number ? `${number}. ` : '- '
  const box = item.task ? `[${item.checked ? 'x' : ' '}] ` : ''
  return (
    bullet + box + blocks(item.tokens, style).replace(/\n(?=.)/g, `\n${' '.repeat(bullet.length)}`)
  )
}
