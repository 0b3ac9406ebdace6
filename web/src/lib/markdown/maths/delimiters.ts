import type { TokenizerExtension } from 'marked'

export interface Maths {
  type: 'maths'
  raw: string
  tex: string
  display: boolean
}

const ON_ITS_OWN =
  /^ {0,3}(?:\$\$((?:[^$\n]|\\\$|\n(?! *\n))+?)\$\$|\\\[((?:(?!\\\]).|\n(?! *\n))+?)\\\]) *(?:\n|$)/
const DISPLAY = /^(?:\$\$([^$`]+)\$\$(?!\w)|\\\[([^`]+?)\\\])/
const BRACKETED = /^\\\(([^`]+?)\\\)/
/** No space inside either sign, and after them nothing that could be a price or a variable. */
const DOLLARS = /^\$(?!\s)((?:\\.|[^\\$`\n])+)(?<![\s/:=,;"(])\$(?![\w{($])/
const TEX_SIGN = /[\\^_=+<>{]/
const WORD = /\s[a-z]{2,}\b|\b[a-z]{2,}\s/
/** A formula's end is looked for this far. */
const LONGEST = 5000

function maths(match: RegExpExecArray | null, display: boolean): Maths | undefined {
  const tex = match?.[1] ?? match?.[2]
  if (!match || !tex?.trim()) return undefined
  const isProse = !TEX_SIGN.test(tex) && WORD.test(tex)
  return isProse ? undefined : { type: 'maths', raw: match[0], tex, display }
}

const RULES: TokenizerExtension[] = [
  {
    name: 'maths',
    level: 'block',
    // A formula may follow a paragraph without a blank line.
    start(source) {
      const found = /\n\n|\n(?= {0,3}(\$\$|\\\[) *\n)/.exec(source)
      return found?.[1] ? found.index + 1 : undefined
    },
    tokenizer: (source) => maths(ON_ITS_OWN.exec(source.slice(0, LONGEST)), true),
  },
  {
    name: 'maths',
    level: 'inline',
    start: (source) => source.indexOf('$'),
    tokenizer(source, before) {
      if (source[0] !== '$' && source[0] !== '\\') return undefined
      // As in US$5, or the second sign of $$.
      if (source[0] === '$' && /[\w$]/.test(before.at(-1)?.raw.at(-1) ?? '')) return undefined
      const near = source.slice(0, LONGEST)
      const display = maths(DISPLAY.exec(near), true)
      // Within a line, \[1\] is how Markdown writes plain brackets.
      if (display && (source[0] === '$' || TEX_SIGN.test(display.tex))) return display
      return maths(BRACKETED.exec(near) ?? DOLLARS.exec(near), false)
    },
  },
]

/** marked's rules for maths, which tell of each formula that they find. */
export function mathsRules(onFound: () => void): TokenizerExtension[] {
  return RULES.map((rule) => ({
    ...rule,
    tokenizer(...read) {
      const found = rule.tokenizer.apply(this, read)
      if (found) onFound()
      return found
    },
  }))
}
