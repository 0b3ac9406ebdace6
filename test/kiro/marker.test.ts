import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { MarkerFilter } from '../../plugins/kiro/v3/marker.ts'

const settings = { seed: 11, numRuns: 500 }
const cuts = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 })
const joined = (...pieces) => fc.array(fc.constantFrom(...pieces)).map((all) => all.join(''))

// Without a colon, no arrangement of these is a marker.
const lookAlike = joined('[', ']', '[STEER', '[STEERING ', '[STEERING steer-', '2', ' ', '\n', '🍍')
const marker = fc
  .tuple(fc.uuid(), joined('done', ' ', '\n', ':', 'a[0]', '[[x]]'))
  .map(([id, words]) => `[STEERING steer-${id}: ${words}]`)

function filtered(text, sizes) {
  const filter = new MarkerFilter()
  let shown = ''
  for (let at = 0, turn = 0; at < text.length; turn++) {
    shown += filter.push(text.slice(at, (at += sizes[turn % sizes.length])))
  }
  return shown + filter.flush()
}

test('markers go and all else stays, however the text is cut', async () => {
  const parts = fc.array(fc.tuple(lookAlike, marker))
  const property = fc.asyncProperty(parts, lookAlike, cuts, async (pairs, end, sizes) => {
    const kept = pairs.map(([text]) => text).join('') + end
    expect(filtered(pairs.flat().join('') + end, sizes)).toBe(kept)
  })
  await fc.assert(property, settings)
})

test('text is held only while it could be a marker, and one that never closes is shown', () => {
  const filter = new MarkerFilter()
  expect(filter.push('see [STEE')).toBe('see ')
  expect(filter.push('L] and [STEERING steer-1: un')).toBe('[STEEL] and ')
  expect(filter.flush()).toBe('[STEERING steer-1: un')
  const endless = `[STEERING steer-1: ${'x'.repeat(3000)}`
  expect(filter.push(endless)).toBe(endless)
})
