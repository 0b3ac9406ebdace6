import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { blocksOf } from '../../gateway/agent/blocks.ts'
import { safeName } from '../../gateway/files/names.ts'
import { secret, Secrets } from '../../gateway/settings/secrets.ts'

const seed = 20270102

test('any name becomes one plain, short file name', async () => {
  const pieces = fc.constantFrom(
    '..',
    '/',
    '\\',
    '\0',
    '\n',
    '-',
    '$(',
    ' ',
    'é',
    '😀',
    '\u202e',
    '.png',
    '長'.repeat(90),
  )
  await fc.assert(
    fc.property(fc.oneof(fc.string({ unit: pieces }), fc.string({ unit: 'binary' })), (given) => {
      expect(safeName(given)).toMatch(/^\.?[\p{L}\p{N}\p{M}_][\p{L}\p{N}\p{M}._-]*$/u)
      expect(Buffer.byteLength(safeName(given))).toBeLessThan(140)
    }),
    { seed, numRuns: 500 },
  )
  for (const name of ['__init__.py', '.gitignore']) expect(safeName(name)).toBe(name)
  expect(['../../Résumé 2.pdf', `${'x'.repeat(300)}.png`].map(safeName)).toEqual([
    'Résumé_2.pdf',
    `${'x'.repeat(120)}.png`,
  ])
})

test('a file goes whole only if it is what it claims, fits, and the agent takes it', () => {
  const png = Buffer.from('89504e470d0a1a0a', 'hex')
  const files = [
    { path: '/a.png', content: Buffer.from('<html>') },
    { path: '/b.bin', content: png },
    { path: '/c.pdf', content: Buffer.from('%PDF') },
    { path: '/d.png', content: Buffer.concat([png, Buffer.alloc(3_800_000)]) },
  ]
  const typesFor = (takes) => blocksOf(['', 'Look'], files, takes).map(({ type }) => type)
  expect(typesFor({ image: true, embeddedContext: true })).toEqual([
    'image',
    'resource',
    'text',
    'text',
  ])
  expect(typesFor({})).toEqual(['text', 'text'])
})

test('however a stream is cut, it only grows and no part of a secret leaves', async () => {
  const key = 'ZQ-0123456789-ABCDEFGHIJ'
  const secrets = new Secrets()
  secrets.learn(z.object({ key: secret(z.string()) }), { key })
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(key, 'word ', '\n', '*')), (pieces) => {
      const text = pieces.join('')
      let sent = ''
      for (let length = 0; length <= text.length; length++) {
        const next = secrets.withoutRisk(secrets.blot(text.slice(0, length)))
        expect(next.startsWith(sent)).toBe(true)
        sent = next
      }
      expect(sent).toBe(text.replaceAll(key, '•'.repeat(key.length)))
    }),
    { seed },
  )
})
