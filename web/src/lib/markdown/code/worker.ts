import { createCssVariablesTheme, createHighlighterCoreSync, type GrammarState } from 'shiki/core'
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript'
import { serve } from '../library.ts'
import { GRAMMARS } from './grammars.ts'
import type { Grammar } from './languages.ts'

export interface Request {
  grammar: Grammar
  /** The earlier parts of the block, which decide whether this one begins in a string, say. */
  before: string[]
  text: string
}

/** Some text, and the class that colours it. */
export type Run = [text: string, kind: string]

/** Where a grammar stands after some parts, and after each part that has followed them. */
interface Place {
  state?: GrammarState
  next: Map<string, Place>
}

const LONGEST_LINE = 1000
const MOST_PLACES = 2000

// Its colours are the names of variables, which serve as the names of classes.
const theme = createCssVariablesTheme({ name: 'classes', fontStyle: false })
const shiki = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  // The other engine needs WebAssembly, which the content policy does not allow.
  engine: createJavaScriptRegexEngine({ forgiving: true }),
})
const root: Place = { next: new Map() }
let places = 0

function read(
  lang: Grammar,
  text: string,
  { state }: Place,
): ReturnType<typeof shiki.codeToTokens> {
  return shiki.codeToTokens(text.replace(/\n$/, ''), {
    lang,
    theme: 'classes',
    grammarState: state,
    tokenizeMaxLineLength: LONGEST_LINE,
    // The page keeps the time. This limit would count compiling the grammar, and spoil a first line.
    tokenizeTimeLimit: 0,
  })
}

function placeAfter(grammar: Grammar, parts: string[]): Place {
  if (places > MOST_PLACES) {
    root.next.clear()
    places = 0
  }
  return parts.reduce((place, part) => {
    const key = `${grammar} ${part}`
    let next = place.next.get(key)
    if (!next) {
      next = { state: read(grammar, part, place).grammarState, next: new Map() }
      place.next.set(key, next)
      places++
    }
    return next
  }, root)
}

serve<Request, Run[]>(async ({ grammar, before, text }) => {
  if (!shiki.getLoadedLanguages().includes(grammar)) await shiki.loadLanguage(GRAMMARS[grammar])
  const runs: Run[] = []
  const add = (content: string, kind: string): void => {
    const last = runs.at(-1)
    if (last && (last[1] === kind || !content.trim())) last[0] += content
    else if (content) runs.push([content, kind])
  }
  read(grammar, text, placeAfter(grammar, before)).tokens.forEach((line, position) => {
    if (position) add('\n', '')
    for (const { content, color = '' } of line)
      add(content, /token-(?!punctuation)([a-z]+)/.exec(color)?.[1] ?? '')
  })
  return { result: runs }
})
