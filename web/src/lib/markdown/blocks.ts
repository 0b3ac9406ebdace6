import { Marked, type Token } from 'marked'

export const SAFE_LINK = /^(https?:\/\/|mailto:)/i
/** More text can still join the last block to the one before it, as with a list's next item. */
const UNSETTLED = 2

const marked = new Marked({
  breaks: true,
  // With no rule for HTML, it is escaped like any other text.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    // Returning false leaves the token to marked.
    link({ href, tokens }) {
      return SAFE_LINK.test(href) ? false : this.parser.parseInline(tokens)
    },
    // Loading an image would tell its host whatever the agent put in the address.
    image(image) {
      const text = `Image: ${image.text || image.href}`
      const tokens = [{ type: 'text', raw: text, text }]
      return this.parser.parseInline([{ ...image, type: 'link', tokens }])
    },
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
  },
})

/** Turns a growing text into one piece of HTML for each block, and reads settled blocks only once. */
export class Blocks {
  private settled: string[] = []
  private settledText = ''

  of(written: string): string[] {
    const text = written.replace(/\r\n?/g, '\n')
    if (!text.startsWith(this.settledText)) this.forget()
    try {
      return this.read(text)
    } catch {
      // Nesting deep enough to overflow the stack. It is still shown, as it was written.
      return [marked.parser([{ type: 'code', raw: text, text }])]
    }
  }

  private read(text: string): string[] {
    const rest = text.slice(this.settledText.length)
    const lexed = marked.lexer(rest)
    // A link's definition reaches blocks anywhere, so a text that has one is always read whole.
    const hasDefinitions = Object.keys(lexed.links).length > 0
    if (hasDefinitions && this.settledText) {
      this.forget()
      return this.read(text)
    }
    const tokens = lexed.filter(({ type }) => type !== 'space')
    const blocks = [...this.settled, ...tokens.map((token) => marked.parser([token]))]
    const length = hasDefinitions ? 0 : settledLength(rest, lexed, tokens.at(-UNSETTLED))
    if (length) {
      this.settled = blocks.slice(0, -UNSETTLED)
      this.settledText += rest.slice(0, length)
    }
    return blocks
  }

  private forget(): void {
    this.settled = []
    this.settledText = ''
  }
}

/** How much of the text lies before a token, if that is a clean break between blocks. */
function settledLength(text: string, tokens: Token[], first: Token | undefined): number {
  if (!first) return 0
  const before = tokens
    .slice(0, tokens.indexOf(first))
    .map(({ raw }) => raw)
    .join('')
  return before.endsWith('\n\n') && text.startsWith(before) ? before.length : 0
}
