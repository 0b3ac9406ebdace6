// What every reader owes: an answer or a clear refusal, in time that grows with its input.
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Refusal } from '../../gateway/errors.ts'

export const seed = Number(process.env.FUZZ_SEED ?? 20270109)
/** How many times the usual number of inputs to try. */
export const effort = Number(process.env.FUZZ_EFFORT ?? 1)

const LONG_CHARS = 150_000
/** Of this thread's CPU, so that load does not count. A quadratic reader needs many times more. */
const MOST_CPU_MS = 2000
const ANYWHERE = [' ', '\n', '\r\n', '\t', 'a', '1', '.', '-', '"', '\\', '\0', 'é', '😀', '\ud83d']

/**
 * `pieces` are what the reader gives a meaning to, with a space between them. `begins` are the
 * starts that lead into its branches. `read` may throw a refusal, and asserts whatever else holds.
 */
export function fuzz(name, { pieces, begins = [''], chars = LONG_CHARS }, read) {
  const piece = fc.constantFrom(...pieces.split(' '), ...ANYWHERE)
  const joined = (maxLength, minLength = 0) =>
    fc.array(piece, { minLength, maxLength, size: 'max' }).map((parts) => parts.join(''))
  const start = fc.constantFrom(...begins)
  const answer = (text) =>
    Promise.try(read, text).catch((error) => {
      if (!(error instanceof Refusal)) throw error
    })

  test(`${name}: any text is read or refused`, async () => {
    const property = fc.asyncProperty(start, joined(30), async (first, rest) => {
      await answer(first + rest)
    })
    await fc.assert(property, { seed, numRuns: 200 * effort })
  })

  test(`${name}: no repetition makes it hang`, async () => {
    const parts = [start, joined(2), joined(2, 1), joined(2)]
    const property = fc.asyncProperty(...parts, async (first, head, unit, tail) => {
      const text = first + head + unit.repeat(chars / unit.length) + tail
      const before = process.threadCpuUsage()
      await answer(text)
      expect(process.threadCpuUsage(before).user / 1000).toBeLessThan(MOST_CPU_MS)
    })
    await fc.assert(property, { endOnFailure: true, seed, numRuns: 10 * effort, unbiased: true })
  })
}
