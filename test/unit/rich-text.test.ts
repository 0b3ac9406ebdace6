import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { plain, split, Writer } from '../../gateway/delivery/rich-text.ts'

const words = fc.string({
  unit: fc.constantFrom('a', 'bc', 'é', '😀', ' ', '\n', '\n\n'),
  maxLength: 40,
})
const pieces = fc.array(fc.tuple(fc.constantFrom(undefined, 'bold', 'code', 'block'), words), {
  maxLength: 30,
  size: 'max',
})
const limits = fc.record({
  chars: fc.integer({ min: 8, max: 200 }),
  spans: fc.integer({ min: 3, max: 10 }),
})

/** Each unit that is not a space, with its styles. */
function inked({ text, spans }) {
  return text.split('').flatMap((unit, at) => {
    const styles = spans.filter(({ start, end }) => start <= at && at < end)
    return unit.trim() ? [`${unit}:${styles.map(({ style }) => style).join()}`] : []
  })
}

test('splitting keeps every character with its style, within the limits', async () => {
  const property = fc.property(pieces, limits, (given, most) => {
    const rich = new Writer()
    for (const [style, text] of given) {
      if (style) rich.styled({ style }, text)
      else rich.add(text)
    }
    const parts = split(rich, most)
    expect(parts.flatMap(inked)).toEqual(inked(rich))
    for (const { text, spans } of parts) {
      expect(text.trim()).not.toBe('')
      expect(text.isWellFormed()).toBe(true)
      expect(text.length).toBeLessThanOrEqual(most.chars)
      expect(spans.length).toBeLessThanOrEqual(most.spans)
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})

test('it cuts between paragraphs rather than lines, and keeps an indent', () => {
  const parts = split(plain('one two three\n\n  four\nfive six'), { chars: 24, spans: 5 })
  expect(parts.map(({ text }) => text)).toEqual(['one two three', '  four\nfive six'])
})

test('text that shows nothing makes no message', () => {
  expect(split(plain(' \u200b\n\u0007\u2800'), { chars: 100, spans: 5 })).toEqual([])
})

test('long links are spread over messages, and none is dropped', () => {
  const rich = new Writer()
  const url = `https://example.com/${'x'.repeat(380)}`
  for (let link = 0; link < 5; link++) rich.styled({ style: 'link', url }, 'here').add(' ')
  expect(split(rich, { chars: 100, spans: 8 }).map(({ spans }) => spans.length)).toEqual([2, 2, 1])
})
