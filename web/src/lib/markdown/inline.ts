// Elements are made one by one, and the agent's words only ever become text nodes.
import type { Token, Tokens } from 'marked'
import type { Attachment } from 'svelte/attachments'
import { linked } from '../workbench/link.ts'
import type { Block } from './lex.ts'
import { formula } from './maths/formula.ts'

const SAFE_LINK = /^(https?:\/\/|mailto:)/i
/** A cell with more characters than this holds a sentence. */
const WORDY = 30

type Content = Node | string

/** Fills an element with a line's text and its emphasis, code, links and maths. */
export function inline(tokens: Token[] = []): Attachment {
  return (parent) => parent.replaceChildren(...contentOf(tokens))
}

/** Fills a table's row. */
export function cells(row: Tokens.TableCell[]): Attachment {
  return (parent) =>
    parent.replaceChildren(
      ...row.map(({ header, text, tokens, align }) => {
        const cell = element(header && text ? 'th' : 'td', contentOf(tokens))
        if (align) cell.className = align
        if (text.length > WORDY) cell.classList.add('wordy')
        return cell
      }),
    )
}

function contentOf(tokens: Token[]): Content[] {
  return (tokens as Block[]).flatMap((token): Content | Content[] => {
    switch (token.type) {
      case 'text':
      case 'paragraph':
        return token.tokens ? contentOf(token.tokens) : decode(token.raw)
      case 'escape':
        return token.text
      case 'strong':
      case 'em':
      case 'del':
        return element(token.type, contentOf(token.tokens))
      case 'codespan':
        return linked([element('code', [token.text])], token.text)
      case 'br':
        return element('br', [])
      case 'checkbox':
        return token.checked ? '☑ ' : '☐ '
      case 'link':
        return link(token, token.autolink ? [token.text] : contentOf(token.tokens))
      // Loading an image would tell its host whatever the agent put in the address.
      case 'image':
        return link(token, [`Image: ${decode(token.text) || token.href}`])
      case 'maths':
        return formula(token)
      default:
        return token.raw
    }
  })
}

function link(token: Tokens.Link | Tokens.Image, content: Content[]): Content | Content[] {
  const href = 'autolink' in token && token.autolink ? token.href : decode(token.href)
  if (!SAFE_LINK.test(href)) return linked(content, href, true)
  const anchor = element('a', content.length ? content : [href])
  for (const inner of anchor.querySelectorAll('a')) inner.replaceWith(...inner.childNodes)
  if (token.title) anchor.title = decode(token.title)
  return Object.assign(anchor, { href, target: '_blank', rel: 'noopener noreferrer' })
}

function element(tag: string, content: Content[]): HTMLElement {
  const made = document.createElement(tag)
  made.append(...content)
  return made
}

const decoder = document.createElement('textarea')

/** Turns `&amp;` and the like into characters. The browser has the table, and sees nothing else. */
function decode(text: string): string {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    decoder.innerHTML = entity
    // It would also read the start of an unknown name, such as `&notice;`.
    return decoder.value.length > 2 ? entity : decoder.value
  })
}
