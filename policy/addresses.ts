import type { Check, Weight } from './checks.ts'
import { hostCover } from './covers.ts'

/** The check for fetching an address, or for a web search. None if it is not a web address. */
export function checkAddress(address: string | undefined, weight: Weight): Check | undefined {
  let [url, host] = ['', '']
  if (address !== undefined) {
    const parsed = URL.parse(address)
    if (!parsed || !/^https?:$/.test(parsed.protocol)) return undefined
    // Neither a final dot nor a name before an @ may disguise the host.
    host = parsed.hostname.replace(/\.+$/, '')
    if (!host) return undefined
    url = Object.assign(parsed, { hostname: host, username: '', password: '' }).href
  }
  return { facts: { capability: 'fetch', url, host }, weight, cover: hostCover(host) }
}
