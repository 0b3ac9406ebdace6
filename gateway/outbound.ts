// The one way out to the network, for the gateway and its plugins.
import { setGlobalProxyFromEnv } from 'node:http'
import { messageOf, Refusal } from './errors.ts'

const BLOCKED =
  /^Blocked by (network policy|local rule|org policy)|^Approval required|blocked by network policy\s*$/
/** How git, mise, npm and apt say that a proxy or a resolver would not have a host. */
const TURNED_AWAY =
  /Could not resolve|response 403|403 from proxy|403 +Forbidden|error sending request|ENOTFOUND|failure resolving/
const BLOCK_PAGE_BYTES = 4096

/** From now on `fetch` and Node's default agents, which sockets use, follow the proxy variables. */
export function useProxySettings(): void {
  const { HTTP_PROXY, HTTPS_PROXY, http_proxy, https_proxy } = process.env
  // Without a proxy, loading the HTTP client can wait for its first use.
  if (!(HTTP_PROXY || HTTPS_PROXY || http_proxy || https_proxy)) return
  try {
    setGlobalProxyFromEnv()
  } catch {
    throw new Refusal(
      'invalid',
      'HTTP_PROXY or HTTPS_PROXY is not an address such as http://proxy:3128.',
    )
  }
}

/**
 * `fetch`, but a failure names the host and the cause, and a block by the sandbox is reported as
 * one, with the line that lifts it. No error holds the path, where a token may be.
 */
export async function outboundFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((error: unknown) => {
    throw init?.signal?.aborted ? error : unreachable(new URL(url), error)
  })
  const isText = response.headers.get('content-type')?.startsWith('text/plain') ?? true
  const isSmall = Number(response.headers.get('content-length')) <= BLOCK_PAGE_BYTES
  if (![403, 500].includes(response.status) || !isText || !isSmall) return response
  const body = await response.clone().text()
  if (BLOCKED.test(body)) throw blocked(new URL(response.url || url), body)
  return response
}

/** If a program's failure to reach an address was the sandbox's doing, says so and how to lift it. */
export function explainBlock(output: string, address: string): string | undefined {
  const url = URL.parse(address)
  const named = /Blocked by (network policy|local rule|org policy)/.test(output)
  const likely = process.env.SANDBOX_NAME && TURNED_AWAY.test(output)
  return url && (named || likely) ? blocked(url, output).message : undefined
}

function unreachable(url: URL, error: unknown): Error {
  let cause = error
  while (cause instanceof Error && cause.cause) cause = cause.cause
  const { code } = cause as NodeJS.ErrnoException
  const text = (messageOf(cause) || String(code)).replaceAll(url.href, url.origin)
  // In a sandbox, a name that is not allowed is not resolved either.
  const refused = text.startsWith('Proxy response (403)') || code === 'ENOTFOUND'
  if (refused && process.env.SANDBOX_NAME) return blocked(url, '')
  const hint = /CERT|SIGNATURE/.test(String(code))
    ? ' If a proxy inspects TLS, point NODE_EXTRA_CA_CERTS at its certificate.'
    : ''
  return new Error(`${url.host} cannot be reached (${text}).${hint}`)
}

function blocked({ host }: URL, body: string): Error {
  const allow = `sbx policy allow network --sandbox ${process.env.SANDBOX_NAME ?? '<name>'} ${host}`
  let cure = `To lift that, run this on the host: ${allow}`
  if (/local rule|^\s*rule:/m.test(body))
    cure = 'A deny rule beats any allow: find it with `sbx policy ls`.'
  if (/org policy|corporate policy/.test(body)) cure = 'Only your organisation can lift that.'
  return new Error(`The sandbox's network policy blocks ${host}. ${cure}`)
}
