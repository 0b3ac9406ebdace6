import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Blocks } from '../../web/src/lib/markdown/blocks.ts'
import { ANSWERS } from './scripted/answers.js'

const SPACES = ['\n', '\n', '\n\n', '\n\n', '\r\n', '  ', '    ']
const INLINE = ['word', '**', '`', '<b>', '[x]', '[x]: https://example.com', '$x$', '$$']
const BLOCK = ['# ', '- ', '1. ', '> ', '```', '---', '===', '| a | b |\n', '|---|---|\n']
const LONG = ['- a\n- [x] b\n- c\n', '1. a\n\n2. b\n3. c', '\n\na | b\n-|-\n1 | 2\n3 | 4\n5 | 6\n']

const read = (text) => new Blocks().of(text)

/** What of a token decides how it looks. A loose list is drawn like a tight one. */
function look(token) {
  if (Array.isArray(token)) return token.filter(({ type }) => type !== 'space').flatMap(look)
  const { type, tokens, items, rows, text, tex, href, start, checked } = token
  if (type === 'text' || type === 'paragraph') return tokens ? [...look(tokens), '¶'] : token.raw
  const within = items ?? tokens ?? rows?.flat()
  return { type, href, start, checked, content: within ? look(within) : (tex ?? text) }
}

test('a text gives the same blocks however it is cut into chunks', async () => {
  const texts = fc.array(fc.constantFrom(...SPACES, ...INLINE, ...BLOCK, ...LONG), {
    maxLength: 30,
    size: 'max',
  })
  const sameAsWhole = fc.property(texts, fc.integer({ min: 1, max: 9 }), (pieces, step) => {
    const text = pieces.join('')
    const streamed = new Blocks()
    for (let end = 0; end < text.length; end += step) streamed.of(text.slice(0, end))
    expect(look(streamed.of(text))).toEqual(look(read(text)))
  })
  await fc.assert(sameAsWhole, { seed: 1, numRuns: 300 })
})

test.for(['mixed', 'list', 'table'])('more text leaves a %s answer’s start alone', (shape) => {
  const text = ANSWERS[shape]()
  const blocks = new Blocks()
  const first = ([block]) => block.items?.[0] ?? block.rows?.[0] ?? block
  const early = first(blocks.of(text.slice(0, 1000)))
  const whole = blocks.of(text)
  expect(first(whole)).toBe(early)
  expect(whole.at(-1).type).not.toBe('unread')
})

const formulasIn = (text) =>
  read(text)
    .flatMap((block) => block.tokens ?? block)
    .flatMap(({ tex }) => tex?.trim() ?? [])

test.for([
  ['so $x$, $2^n$ and \\(a_1 * b_2\\).', ['x', '2^n', 'a_1 * b_2']],
  ['It costs $5, or $n$ credits', ['n']],
  ['see $$a + b$$ and \\[c^2\\]', ['a + b', 'c^2']],
  ['Then:\n$$\na\n- b\n$$\nand\n\\[\nc\n\\]', ['a\n- b', 'c']],
])('maths is found in %j', ([text, formulas]) => {
  expect(formulasIn(text)).toEqual(formulas)
})

test.for([
  '$5 and $10',
  'from $5-$10, or US$5 to US$9',
  'either $5 here or 10$ there',
  '$HOME/$USER and $PATH:$HOME/bin',
  '${A}${B} $(pwd)/$(date) $1$2 "$@" "$?"',
  'kill $$ and then $$',
  '$5 for `$x$` and \\$y\\$',
  'as in \\[1\\] and \\[WIP\\]',
])('%j stays text', (text) => {
  expect(formulasIn(text)).toEqual([])
})

test.for([
  ['quotes', `${'>'.repeat(20_000)} deep`],
  ['lists', `${'- '.repeat(100)}deep`],
  ['emphasis', `${'*a _b '.repeat(100)}deep${' b_ a*'.repeat(100)}`],
  ['cells', `${'|a'.repeat(2000)}\n${'|-'.repeat(2000)}\n${'b\n'.repeat(20_000)}`],
  ['formulas', '$x$ '.repeat(20_000)],
  ['blocks of code', '```\n```\n'.repeat(5000)],
])('too many %s are shown as they were written', ([, text]) => {
  expect(read(text)).toMatchObject([{ type: 'unread', raw: text }])
})

test('the end of an overlong text is kept as it was written', () => {
  const line = `${'word '.repeat(199)}end.\n`
  expect(read(line.repeat(250))).toMatchObject([
    { type: 'paragraph' },
    { type: 'unread', raw: line.repeat(50) },
  ])
})
