import { expect, test } from 'vitest'
import { fingerprint } from '../../gateway/cards/late.ts'

test('a late Allow fits a call that is only explained in other words', () => {
  const print = (capability, input) =>
    fingerprint({ act: { capability }, input: JSON.stringify(input, null, 2) })
  const allowed = print('write', { path: 'a', text: 'x', explanation: 'One' })
  expect(print('write', { explanation: 'Two', path: 'a', text: 'x' })).toBe(allowed)
  expect(print('write', { path: 'a', text: 'y', explanation: 'One' })).not.toBe(allowed)
  expect(print('mcp', { description: 'One' })).not.toBe(print('mcp', { description: 'Two' }))
})
