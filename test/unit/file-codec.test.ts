import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { decode, encode } from '../../web/src/lib/panels/files/codec.ts'

const bytes = (text) => Buffer.from(text, 'latin1')

function edited(before, change) {
  const file = decode(before)
  return Buffer.from(encode(change(file.text), file))
}

test('whatever opens as text comes back byte for byte', async () => {
  const pieces = ['\r', '\n', '\r\n', 'a', '\xef\xbb\xbf', '\xff\xfe', '\xfe\xff', '\xc3\xa9', '\0']
  const piece = fc.oneof(fc.constantFrom(...pieces), fc.nat(255).map(String.fromCharCode))
  const property = fc.property(fc.array(piece), (parts) => {
    const before = bytes(parts.join(''))
    if (decode(before)) expect(edited(before, (text) => text)).toEqual(before)
    else expect(before.includes(0)).toBe(true)
  })
  await fc.assert(property, { numRuns: 3000 })
})

test.for([
  ['CRLF', 'a\r\nb\r\nc\r\n', 'a\r\nx\r\né\r\nc\r\n', 'utf8'],
  ['CR', 'a\rb\rc', 'a\rx\ré\rc', 'utf8'],
  ['a BOM and no final line end', '\uFEFFa\nb', '\uFEFFa\nx\né', 'utf8'],
  ['mixed line ends', 'a\nb\r\nc\n\r\n\nd\r', 'a\nx\r\né\nc\n\r\n\nd\r', 'utf8'],
  ['Windows-1252', 'caf\xe9 \x81\x80\nb\n', 'caf\xe9 \x81\x80\nx\n\xe9\n', 'latin1'],
  ['UTF-16', '\uFEFF😀\r\nb\r\n', '\uFEFF😀\r\nx\r\né\r\n', 'utf16le'],
])('an edit keeps %s', ([, before, after, encoding]) => {
  const result = edited(Buffer.from(before, encoding), (text) => text.replace('b', 'x\né'))
  expect(result.toString(encoding)).toBe(after)
})

test('removing a line between CR and LF leaves as many lines as were shown', () => {
  const result = edited(bytes('a\rb\r\n\nc'), (text) => text.replace('b\n', ''))
  expect(decode(result).text).toBe('a\n\nc')
})

test('a character that the file cannot hold is refused by its line', () => {
  expect(() => edited(bytes('\xe9\r\n'), (text) => `${text}日`)).toThrow('“日” on line 2')
})
