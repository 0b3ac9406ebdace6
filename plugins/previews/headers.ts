// A dev server is made to see a visitor at localhost, which is the one name that all of them accept.
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http'

const ONE_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/
const ABOUT_THE_WAY = /^(forwarded|x-forwarded-.*|expect)$/
/** These reach past the preview: to a tunnel's cache, or to the app on a neighbouring name. */
const OVERREACHING = /^(.*cdn-cache-control|surrogate-control|clear-site-data|alt-svc)$/
/** The app's and the door's. A cookie with no name is sent as its value alone. */
const POSTERNS_COOKIE = /^[\s=]*(__Host-)?postern-/i

export function forServer(
  given: IncomingHttpHeaders,
  origin: string,
  port: number,
): OutgoingHttpHeaders {
  const host = `localhost:${port}`
  const cookies = given.cookie?.split(/; */).filter((pair) => !POSTERNS_COOKIE.test(pair))
  return without([ONE_HOP, ABOUT_THE_WAY], {
    ...given,
    host,
    cookie: cookies?.join('; ') || undefined,
    origin: given.origin && `http://${host}`,
    referer: given.referer?.replace(origin, () => `http://${host}`),
  })
}

export function forVisitor(
  given: IncomingHttpHeaders,
  origin: string,
  port: number,
): OutgoingHttpHeaders {
  const server = new RegExp(
    String.raw`^(https?:)?//(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):${port}(?=[/?#]|$)`,
  )
  return without([ONE_HOP, OVERREACHING, /^transfer-encoding$/], {
    ...given,
    location: given.location?.replace(server, () => origin),
    'set-cookie': given['set-cookie']
      ?.filter((cookie) => !POSTERNS_COOKIE.test(cookie))
      .map((cookie) => cookie.replace(/;\s*domain\s*=[^;]*/gi, '')),
    // Or a cache would go on showing it to those who may no longer see it.
    'cache-control': given['cache-control']?.includes('no-store')
      ? 'no-store'
      : 'private, no-cache',
  })
}

function without(names: RegExp[], headers: IncomingHttpHeaders): OutgoingHttpHeaders {
  return Object.fromEntries(
    Object.entries(headers).filter(
      ([name, value]) => value !== undefined && !names.some((pattern) => pattern.test(name)),
    ),
  )
}
