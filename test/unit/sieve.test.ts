import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Sieve } from '../../plugins/terminal/sieve.ts'

function sift(parts) {
  const sieve = new Sieve()
  return parts.map((part) => sieve.pass(part))
}

const KEPT = '\x1b[1;38:2::1:2:3mé 👩‍💻\x1b[0m\r\n\x1b(0q\x1b(B\x1b7\x1b[?1049h\x1b[2 q\x1b[9b'

test.for([
  ['colours and modes', KEPT, KEPT],
  ['a clipboard write', 'a\x1b]52;c;aGk=\x07b', 'ab'],
  ['a link', '\x1b]8;;javascript:x\x1b\\word\x1b]8;;\x1b\\', 'word'],
  ['a string that another code ends', '\x1bP$q"p\x1b[1mb', '\x1b[1mb'],
  ['eight-bit codes', '\x9d52;c;aGk=\x9c', '52;c;aGk='],
  ['a huge count', '\x1b[2147483647Sa\x1b[99999;1b', '\x1b[500Sa\x1b[500;1b'],
  ['a count with a control in it', '\x1b[99\r999S', '[99\r999S'],
  ['a pile between repeats', `a${'\u0301\x1b[9b\x1b[9b'.repeat(99)}`, `a${'\u0301'.repeat(8)}`],
  ['a pile of marks', `a${'\u0301'.repeat(99)}\x1b[9b`, `a${'\u0301'.repeat(8)}`],
])('%s, whole and letter by letter', ([, text, result]) => {
  expect(sift([text]).join('')).toBe(result)
  expect(sift(Array.from(text)).join('')).toBe(result)
})

test('however output is cut, each part holds only whole sequences, and no string', async () => {
  const bits = [
    '\x1b',
    '\x1b[',
    ']',
    'P',
    '\\',
    '\x07',
    '\x9b',
    '\x7f',
    '99',
    ';',
    ' ',
    'S',
    'm',
    'b',
    '\u0301',
  ]
  const part = fc.array(fc.constantFrom(...bits)).map((each) => each.join(''))
  const whole = /^(\[[0-?]*[ -/]*[@-~]|[ -/]+[0-~]|(?![[\]PX^_])[0-~])/
  await fc.assert(
    fc.property(fc.array(part), (parts) => {
      for (const passed of sift(parts))
        for (const rest of passed.split('\x1b').slice(1)) expect(rest).toMatch(whole)
    }),
    { numRuns: 2000 },
  )
})
