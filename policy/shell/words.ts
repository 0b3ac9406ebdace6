// Tree-sitter finds where words are. What a shell makes of each is worked out here.

export interface Word {
  /** Without its quotes and escapes. */
  text: string
  /** Whether the shell would put something else there that cannot be known beforehand. */
  dynamic: boolean
  glob?: Glob
}

export interface Glob {
  /** The plain text around each `*`. */
  pieces: string[]
  /** Whether a `?` or `[…]` was widened to a `*`, since shells and locales differ on those. */
  widened: boolean
}

const PIECE = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])|([^])/gu
/** A `$` is plain text only at the end, or before one of a few signs. */
const EXPANDS_IN_QUOTES = /`|\$(?![ /|),.\\]|$)/
const QUOTED = '\0'

export function readWord(source: string): Word {
  let text = ''
  /** The text, with a placeholder for each character that is quoted. */
  let bare = ''
  let dynamic = false
  for (const [, single, double, escaped, plain] of source.matchAll(PIECE)) {
    if (double !== undefined) dynamic ||= EXPANDS_IN_QUOTES.test(double.replace(/\\[^\n]/g, '\\'))
    const piece = plain ?? single ?? unescape(double ?? `\\${escaped}`, double !== undefined)
    text += piece
    bare += plain ?? QUOTED.repeat(piece.length)
  }
  dynamic ||=
    /[\s$`'"\\;&|<>()]/.test(bare) ||
    source.includes('\\\n') ||
    hasBraces(bare) ||
    // Another user's home, a home after `=`, zsh's `=program`, and a comment.
    /^~[^/]|[=:]~|^=.|^#/.test(bare) ||
    // Some shells walk the whole tree for this.
    bare.includes('**')
  return { text, dynamic, glob: globOf(text, bare) }
}

/** Words as one line, in which no two lists of words look the same. */
export function spell(words: string[]): string {
  const quote = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`
  return words.map((word) => (/^[^\s'"\\;&|<>()$`]+$/.test(word) ? word : quote(word))).join(' ')
}

function unescape(text: string, inQuotes: boolean): string {
  const escapes = inQuotes ? /\\([$`"\\\n])/g : /\\([^])/g
  return text.replace(escapes, (_, char: string) => (char === '\n' ? '' : char))
}

function hasBraces(bare: string): boolean {
  const open = bare.indexOf('{')
  return open >= 0 && /,|\.\./.test(bare.slice(open, Math.max(open, bare.lastIndexOf('}'))))
}

function globOf(text: string, bare: string): Glob | undefined {
  const pieces: string[] = []
  let widened = false
  let after = 0
  for (const { 0: wildcard, index } of bare.matchAll(/[*?]+|\[[^/]{0,255}\]/g)) {
    // A run of wildcards is one `*`.
    if (index > after || !pieces.length) pieces.push(text.slice(after, index))
    after = index + wildcard.length
    widened ||= wildcard !== '*'
  }
  return pieces.length ? { pieces: [...pieces, text.slice(after)], widened } : undefined
}
