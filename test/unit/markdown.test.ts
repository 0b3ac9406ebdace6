import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fromMarkdown } from '../../gateway/delivery/markdown.ts'
import { split } from '../../gateway/delivery/rich-text.ts'
import { entitiesOf } from '../../plugins/telegram/entities.ts'
import { acceptText } from '../stand-ins/telegram/text.ts'

const LIMITS = { chars: 4096, spans: 80 }
const MARKS = [
  ['**', '*', '_', '~~', '`', '\\', ' ', ' ', '\n', '\n\n', '\n```\n', '\n    ', '\n---\n'],
  ['\n# ', '\n> ', '\n> > ', '\n- ', '\n  - ', '\n1. ', '\n- [x] ', '[', '![', ']', '<b>'],
  ['](https://example.com/a)', '](src/a.ts)', '](http://localhost)', '](tg://user?id=1)'],
  [' https://example.com/@you ', '&amp;', '&#0;', '😀', '\u200b', '\r\n', '@someone', ' /drop'],
  ['\n\n| a | `b` |\n|-|-|\n| 1 | [c](https://example.com) |\n\n'],
].flat()
/** Marks in any order, with numbered words between them. */
const markdown = fc
  .array(fc.oneof(fc.constantFrom(...MARKS), fc.constant(undefined)), {
    maxLength: 60,
    size: 'max',
  })
  .map((pieces) => pieces.map((piece, at) => piece ?? `w${at}w`).join(''))

function styledIn(source) {
  const { text, spans } = fromMarkdown(source)
  return spans.map(({ style, start, end }) => `${style} ${text.slice(start, end)}`)
}

function asShown(source, limits = LIMITS) {
  return split(fromMarkdown(source), limits).map((part) =>
    acceptText({ text: part.text, entities: entitiesOf(part) }),
  )
}

function liveIn(messages) {
  return messages
    .flatMap(({ entities }) => entities)
    .filter(({ type }) => type === 'mention' || type === 'bot_command')
}

test('any prefix of a stream is accepted, keeps its words, and pings nobody', async () => {
  const chars = fc.constantFrom(30, 4096)
  const property = fc.property(markdown, fc.nat(), chars, (whole, cut, chars) => {
    for (const source of [whole, whole.slice(0, cut % (whole.length + 1))]) {
      const messages = asShown(source, { ...LIMITS, chars })
      const shown = messages.map(({ text }) => text).join('')
      const { spans } = fromMarkdown(source)
      // A word may also have become part of an address, or of what follows a code fence.
      const beside = spans.map(({ url }) => url).join() + source.match(/(```|~~~).*/g)
      for (const word of source.match(/w\d+w/g) ?? []) expect(shown + beside).toContain(word)
      expect(liveIn(messages)).toEqual([])
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 1000 })
})

test('marks become spans', () => {
  expect(styledIn('# Title\n\n**a `b`** [c](https://example.com)\n\n```ts\nlet d\n```')).toEqual([
    'bold Title',
    'bold a b',
    'code b',
    'link c',
    'block let d',
  ])
})

test.each([
  ['1. a\n   - b\n2. c', '1. a\n   • b\n2. c'],
  ['- [x] done\n- [ ] open', '☑ done\n☐ open'],
  ['Vec<String> & <b>so</b> on', 'Vec<String> & <b>so</b> on'],
  ['`a &amp; b` is a &amp; b', 'a &amp; b is a & b'],
  ['snake_case_name and 2 * 3 * 4', 'snake_case_name and 2 * 3 * 4'],
  ['It takes ~5 s, or ~10~20 s', 'It takes ~5 s, or ~10~20 s'],
  ['It is in ~/a and ~/b~', 'It is in ~/a and ~/b~'],
  ['[the app](http://localhost:3000)', 'the app (http://localhost:3000)'],
  ['| a | b |\n|-|-|\n| 1 | 22 |', 'a  b\n─  ──\n1  22'],
  [
    '| File | Change |\n|-|-|\n| a.ts | Reads the settings only once, at the start |\n| b.ts | None |',
    'File: a.ts\nChange: Reads the settings only once, at the start\n\nFile: b.ts\nChange: None',
  ],
])('%j reads as %j', (source, text) => {
  expect(fromMarkdown(source).text).toBe(text)
})

test('more mentions than a message has entities still ping nobody', () => {
  expect(liveIn(asShown('**@someone** and @other /drop '.repeat(300)))).toEqual([])
})

test.each([
  ['nested without end', `${'1. '.repeat(5000)}a`],
  [
    'a table of millions of cells',
    `${'|a'.repeat(2000)}|\n${'|-'.repeat(2000)}|\n${'x\n'.repeat(20_000)}`,
  ],
])('Markdown that is %s is shown as it was written', (_, source) => {
  expect(fromMarkdown(source)).toEqual({ text: source, spans: [] })
  expect(styledIn('**still** works')).toEqual(['bold still'])
})
