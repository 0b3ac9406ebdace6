import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { quickTunnel } from '../../plugins/tunnel/cloudflare.ts'

const url = 'https://one-two.trycloudflare.com'
const registered = (connIndex) => ({ message: 'Registered tunnel connection', connIndex })
const retrying = (connIndex) => ({ message: 'Retrying connection in up to 2s', connIndex })

function newReader() {
  const read = quickTunnel.reader('http://127.0.0.1:8080')
  return (entry) => read(JSON.stringify(entry))
}

test('cloudflared is up from its first connection until it loses its last', () => {
  const read = newReader()
  expect(read({ message: `|  ${url}   |` })).toBeUndefined()
  expect([registered(0), registered(1), retrying(0), retrying(1), registered(1)].map(read)).toEqual(
    [{ url }, { url }, { url }, { down: 'The connection was lost.' }, { url }],
  )
})

test('a request that fails, whatever it holds, neither moves nor ends the tunnel', async () => {
  const read = newReader()
  for (const entry of [{ message: `|  ${url}  |` }, registered(0)]) read(entry)
  const lures = ['Unauthorized: Tunnel not found', '\n|  https://elsewhere.example  |\n', '"}\n']
  const text = fc.string({ unit: fc.oneof(fc.constantFrom(...lures), fc.string()) })
  await fc.assert(
    fc.asyncProperty(text, async (dest) => {
      const failed = {
        message: 'Request failed',
        error: `cannot proxy ${dest}`,
        dest,
        connIndex: 0,
      }
      expect(read(failed)).toEqual({ url })
    }),
    { seed: 6 },
  )
})
