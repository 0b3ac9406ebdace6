import { afterEach, expect, test, vi } from 'vitest'
import { browserName } from '../../gateway/access/browser-name.ts'
import { Pairing } from '../../gateway/access/pairing.ts'

const OWNER = { id: 'owner', name: 'Owner' }

afterEach(() => vi.useRealTimers())

function start() {
  vi.useFakeTimers()
  const admit = vi.fn()
  const pairing = new Pairing({ admit })
  const open = (address = '192.0.2.1') =>
    pairing.codeOf(pairing.open({ address, browser: '' })).code
  return { pairing, admit, open }
}

test('a code lasts a minute, and whoever has typed it has another to confirm', () => {
  const { pairing, admit, open } = start()
  const [code, left] = [open(), open()]
  vi.advanceTimersByTime(59_000)
  const [{ id }, late] = [pairing.find(code, OWNER), pairing.find(left, OWNER)]
  vi.advanceTimersByTime(1000)
  expect(() => pairing.find(code, OWNER)).toThrow('No browser shows that code')
  pairing.confirm(id, OWNER)
  expect(() => pairing.confirm(id, OWNER)).toThrow('confirmed already')
  vi.advanceTimersByTime(59_000)
  expect(() => pairing.confirm(late.id, OWNER)).toThrow('expired')
  expect(admit).toHaveBeenCalledOnce()
})

test.for([' $1 $2 ', '$1-$2.', '\u200e$1\u00a0$2'])('a code may be typed as %j', (form) => {
  const { pairing, open } = start()
  expect(pairing.find(open().replace(/(...)(...)/, form), OWNER).address).toBe('192.0.2.1')
})

test('wrong codes hold up only whoever typed them, and only for a minute', () => {
  const { pairing, open } = start()
  for (let miss = 0; miss < 10; miss++)
    expect(() => pairing.find('000000', OWNER)).toThrow('No browser')
  const code = open()
  expect(() => pairing.find(code, OWNER)).toThrow('too many wrong codes')
  expect(pairing.find(code, { id: 'other' }).id).toBeDefined()
  vi.advanceTimersByTime(60_000)
  expect(pairing.find(open(), OWNER).id).toBeDefined()
})

test('a flood from one address takes no code from another', () => {
  const { pairing, open } = start()
  const before = open('192.0.2.1')
  for (let asked = 1; asked < 50; asked++) open('203.0.113.9')
  expect(() => open('203.0.113.9')).toThrow(/Too many browsers.*postern link/)
  const after = open('192.0.2.2')
  expect(() => open('203.0.113.9')).toThrow('Too many browsers')
  expect([before, after].map((code) => pairing.find(code, OWNER).address)).toEqual([
    '192.0.2.1',
    '192.0.2.2',
  ])
})

test.for([
  ['(iPhone; CPU iPhone OS 18_0 like Mac OS X) Version/18.0 Safari/604.1', 'Safari on iPhone'],
  ['(Linux; Android 10; K) Chrome/140.0.0.0 Mobile Safari/537.36', 'Chrome on Android'],
  ['(Windows NT 10.0) Chrome/140.0.0.0 Safari/537.36 Edg/140.0.0.0', 'Edge on Windows'],
  ['Your own phone, so press yes', 'An unknown browser'],
])('%s is called %s', ([userAgent, name]) => {
  expect(browserName(userAgent)).toBe(name)
})
