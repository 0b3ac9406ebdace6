// The app's own files, kept so that it opens offline. No data is: /api is left to the browser.
import { immutable } from '$app/manifest'
import { self } from '$app/service-worker'

/** The files of every page, without the heavy parts. The build fills it in. */
declare const SHELL_FILES: string[]

const CACHE = 'postern'
const PAGE = '/'
const ICONS = ['/icon.svg', '/icon-192.png', '/badge.png']
const LASTING = '/_app/immutable/'
/** A network that is all but gone fails only after minutes. */
const PATIENCE_MS = 4000

export async function keepShell(): Promise<void> {
  const cache = await caches.open(CACHE)
  await cache.addAll([...SHELL_FILES, ...ICONS])
  // Last, so that the page that is kept never lacks its files.
  await cache.add(PAGE)
}

/** A heavy part that has been used stays for as long as builds have it. */
export async function dropOldFiles(): Promise<void> {
  const current = new Set([PAGE, ...ICONS, ...immutable.map(({ path }) => `/${path}`)])
  const cache = await caches.open(CACHE)
  for (const request of await cache.keys()) {
    if (!current.has(new URL(request.url).pathname)) await cache.delete(request)
  }
}

export function answer(event: FetchEvent): Promise<Response> | undefined {
  const { method, url, destination } = event.request
  const { origin, pathname } = new URL(url)
  if (method !== 'GET' || origin !== self.origin || pathname.startsWith('/api/')) return undefined
  if (destination === 'document') return page(event.request)
  return pathname.startsWith(LASTING) || ICONS.includes(pathname) ? file(event) : undefined
}

/** The network's if it has one, so that a reload always brings the latest build. */
async function page(request: Request): Promise<Response> {
  const fresh = fetch(request)
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS))
  const response = await Promise.race([fresh.catch(() => undefined), late])
  return response && !isOutage(response) ? response : ((await kept(PAGE)) ?? fresh)
}

/** A tunnel answers for a gateway that is down, ngrok with 404. The gateway's own errors are JSON. */
function isOutage({ status, headers }: Response): boolean {
  return (status === 404 || status >= 500) && !headers.get('content-type')?.includes('json')
}

async function file(event: FetchEvent): Promise<Response> {
  const { request } = event
  const known = await kept(request)
  if (known) return known
  const response = await fetch(request)
  if (response.status === 200) {
    const copy = response.clone()
    event.waitUntil(caches.open(CACHE).then((cache) => cache.put(request, copy)))
  }
  return response
}

function kept(request: RequestInfo): Promise<Response | undefined> {
  return caches.match(request, { ignoreVary: true })
}
