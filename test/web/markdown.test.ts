import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Blocks } from '../../web/src/lib/markdown/blocks.ts'

const SPACES = ['\n', '\n\n', '\n\n', '\r\n', '  ', '    ']
const INLINE = ['word', '**', '`', '<b>', '[x]', '[x]: https://example.com']
const BLOCK = ['# ', '- ', '1. ', '> ', '```', '---', '===', '| a | b |\n', '|---|---|\n']

test('a text gives the same blocks however it is cut into chunks', async () => {
  const texts = fc.array(fc.constantFrom(...SPACES, ...INLINE, ...BLOCK), {
    maxLength: 60,
    size: 'max',
  })
  const sameAsWhole = fc.property(texts, fc.integer({ min: 1, max: 9 }), (pieces, step) => {
    const text = pieces.join('')
    const streamed = new Blocks()
    for (let end = 0; end < text.length; end += step) streamed.of(text.slice(0, end))
    expect(streamed.of(text)).toEqual(new Blocks().of(text))
  })
  await fc.assert(sameAsWhole, { seed: 1, numRuns: 500 })
})

test('nesting too deep to parse is shown as it was written', () => {
  expect(new Blocks().of(`${'>'.repeat(20_000)} <b>deep`).join()).toContain('&gt; &lt;b&gt;deep')
})
