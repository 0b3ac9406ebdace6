// A sign-in ends with a visit to a loopback port of Kiro's, which a phone cannot make. So the user
// hands over the address that their browser was sent to, and Postern makes the visit.
import { once } from 'node:events'
import { get, type IncomingMessage } from 'node:http'
import { oneLine, Refusal, type Ports } from '../../../gateway/api.ts'

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]']
const VISIT_MS = 20_000
const MAX_CHARS = 16_000

export function isReturnAddress(text: string): boolean {
  return /[?&](amp;)?(code|state|error)=/.test(text)
}

/**
 * Where to go comes from Kiro's own `consent` address alone. What was pasted gives only the query,
 * and must be the answer to that very request.
 */
export function readReturn(consent: URL, pasted: string): URL {
  const target = URL.parse(consent.searchParams.get('redirect_uri') ?? '')
  const state = consent.searchParams.get('state')
  if (target?.protocol !== 'http:' || !LOOPBACK.includes(target.hostname) || !state) {
    throw new Refusal(
      'conflict',
      'This sign-in does not return to Kiro in a way that Postern knows.',
    )
  }
  const query = /\?([^\s#<>|"“”]+)/.exec(pasted.slice(0, MAX_CHARS).replaceAll('&amp;', '&'))?.[1]
  const answer = new URLSearchParams(query)
  if (!answer.get('code') && !answer.get('error')) {
    const message = `That address has no code. Finish signing in, then copy the whole address that begins ${target.host}.`
    throw new Refusal('invalid', message)
  }
  if (answer.get('state') !== state) {
    throw new Refusal('invalid', 'That address belongs to another sign-in, or is cut short.')
  }
  target.search = answer.toString()
  return target
}

/** `ports` are those of the workspace whose Kiro asked, and refuse any other listener. */
export async function visit(target: URL, ports: Ports): Promise<void> {
  const socket = await ports.connect(Number(target.port)).catch(() => {
    throw new Refusal('conflict', 'Kiro no longer waits for this sign-in. Begin it again.')
  })
  try {
    const signal = AbortSignal.timeout(VISIT_MS)
    const request = get(target, { createConnection: () => socket, signal })
    const [{ statusCode = 0 }] = (await once(request, 'response')) as [IncomingMessage]
    request.on('error', () => undefined)
    const { error, error_description: why } = Object.fromEntries(target.searchParams)
    if (error)
      throw new Refusal('conflict', `The sign-in was refused: ${oneLine(why ?? error, 200)}`)
    if (statusCode >= 400) throw new Refusal('conflict', `Kiro answered with ${statusCode}.`)
  } finally {
    socket.destroy()
  }
}
