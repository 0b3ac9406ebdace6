import { once } from 'node:events'
import { Readable } from 'node:stream'
import { applyPatch } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fileDiff } from '../../gateway/agent/file-diff.ts'
import { readLines } from '../../gateway/agent/lines.ts'
import { readUpdate } from '../../gateway/agent/updates.ts'

const seed = 20270102

test('lines come out whole wherever their bytes were cut', async () => {
  const line = fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\u2028', '\r') })
  const property = fc.asyncProperty(
    fc.array(line),
    fc.integer({ min: 1, max: 9 }),
    async (lines, size) => {
      const bytes = Buffer.from(lines.map((each) => `${each}\n`).join(''))
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
        bytes.subarray(index * size, (index + 1) * size),
      )
      const input = Readable.from(chunks, { objectMode: false })
      const read = []
      readLines(input, 1000, (each) => read.push(each), expect.unreachable)
      await once(input, 'end')
      expect(read).toEqual([...lines, ''])
    },
  )
  await fc.assert(property, { seed })
})

test('an update of any shape is read or skipped, and never throws', async () => {
  const kinds = ['agent_message_chunk', 'tool_call', 'plan', 'config_option_update', 'usage_update']
  const keys = 'type text content path oldText newText options value id currentValue command'
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 1, 'diff', 'text', 'file:///%', true),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...keys.split(' ')), tie('value')),
    ),
  }))
  const fields = 'toolCallId content rawInput locations entries configOptions used size'.split(' ')
  const update = fc.record({
    sessionUpdate: fc.constantFrom(...kinds),
    ...Object.fromEntries(fields.map((field) => [field, value])),
  })
  await fc.assert(
    fc.property(update, (each) => {
      for (const read of readUpdate(each, '/work') ?? []) {
        expect(typeof (read.text ?? read.tool?.id ?? '')).toBe('string')
      }
    }),
    { seed, numRuns: 1000 },
  )
})

test('a card’s diff turns the old text into the new', async () => {
  const file = fc.string({
    unit: fc.constantFrom('a\n', 'b\n', 'c', '\n', '-- x\n'),
    maxLength: 30,
  })
  await fc.assert(
    fc.property(file, file, (before, after) => {
      expect(applyPatch(before, `${fileDiff('f', before, after).patch}\n`)).toBe(after)
    }),
    { seed, numRuns: 500 },
  )
})

test('a rewrite too large to compare is shown as a whole replacement', () => {
  const lines = (word) => Array.from({ length: 5000 }, (_, index) => `${word}${index}\n`).join('')
  const { patch } = fileDiff('f', lines('old'), lines('new'))
  expect(applyPatch(lines('old'), `${patch}\n`)).toBe(lines('new'))
})
