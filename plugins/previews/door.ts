import { setMaxListeners } from 'node:events'
import type { IncomingMessage } from 'node:http'
import { digest, newId, newSecret, Refusal } from '../../gateway/api.ts'

/** The one path of a preview that is Postern's own. */
export const ENTRANCE = '/.postern/enter'
const TICKET_MS = 60_000
const CLOSED =
  'This link has expired, or this browser has not been let in. Ask for a new link, or open the preview from Postern.'

/** The right to see one preview. Whatever was opened with it is cut when it ends. */
export class Pass {
  readonly id = newId()
  readonly signal: AbortSignal
  private readonly ending = new AbortController()
  private timer?: NodeJS.Timeout
  endsAt = Infinity

  constructor(readonly kind: 'owner' | 'share') {
    this.signal = this.ending.signal
    setMaxListeners(0, this.signal)
  }

  endIn(ms: number): void {
    clearTimeout(this.timer)
    this.endsAt = Date.now() + ms
    if (ms < Infinity) this.timer = setTimeout(() => this.end(), ms).unref()
  }

  end(): void {
    clearTimeout(this.timer)
    this.ending.abort()
  }

  /** By the clock too, since a timer stands still while the machine sleeps. */
  holds(): boolean {
    if (Date.now() >= this.endsAt) this.end()
    return !this.signal.aborted
  }
}

/** Decides who gets into one preview at one address. Secrets are looked up by their hashes. */
export class Door {
  private readonly byLink = new Map<string, Pass>()
  private readonly byCookie = new Map<string, Pass>()
  private readonly cookieName: string

  constructor(private readonly scheme: 'http' | 'https') {
    this.cookieName = scheme === 'https' ? '__Host-postern-preview' : 'postern-preview'
  }

  /** An owner's link works once and within a minute, and its pass then lasts. */
  ticket(): { pass: Pass; path: string } {
    return this.issue(new Pass('owner'), TICKET_MS)
  }

  share(ms: number): { pass: Pass; path: string } {
    return this.issue(new Pass('share'), ms)
  }

  /** Those that still hold. */
  passes(): Pass[] {
    const all = new Set([...this.byLink.values(), ...this.byCookie.values()])
    return [...all].filter((pass) => pass.holds())
  }

  shut(): void {
    for (const pass of this.passes()) pass.end()
  }

  originOf({ headers }: IncomingMessage): string {
    return `${this.scheme}://${headers.host}`
  }

  /** Takes a link's key, and returns the cookies to set. */
  enter(request: IncomingMessage, key: string): string[] {
    const [pass, held] = [this.byLink.get(digest(key)), this.passOf(request)]
    if (!pass?.holds()) throw new Refusal('unauthenticated', CLOSED)
    // An owner who tries a share link is not put out when it expires.
    if (pass.kind === 'share' && held?.kind === 'owner') return []
    let secret = key
    if (pass.kind === 'owner') {
      this.byLink.delete(digest(key))
      pass.endIn(Infinity)
      secret = newSecret()
    }
    this.file(this.byCookie, secret, pass)
    // Lax, since every visitor arrives from another site.
    const secure = this.scheme === 'https' ? '; Secure' : ''
    return [`${this.cookieName}=${secret}; Path=/; HttpOnly; SameSite=Lax${secure}`]
  }

  admit(request: IncomingMessage): Pass {
    const { origin, 'sec-fetch-site': from, 'sec-fetch-dest': into } = request.headers
    const isForeign = from === 'same-site' || from === 'cross-site'
    // A page whose referrer policy is no-referrer names no origin on its own forms.
    const isOwn = origin === this.originOf(request) || from === 'same-origin'
    if ((origin !== undefined && !isOwn) || (isForeign && into !== 'document'))
      throw new Refusal('forbidden', 'Requests from other sites are refused.')
    const pass = this.passOf(request)
    if (!pass) throw new Refusal('unauthenticated', CLOSED)
    return pass
  }

  private passOf({ headers: { cookie = '' } }: IncomingMessage): Pass | undefined {
    const start = `${this.cookieName}=`
    return cookie
      .split(/; */)
      .filter((pair) => pair.startsWith(start))
      .map((pair) => this.byCookie.get(digest(pair.slice(start.length))))
      .find((pass) => pass?.holds())
  }

  private issue(pass: Pass, ms: number): { pass: Pass; path: string } {
    const key = newSecret()
    pass.endIn(ms)
    this.file(this.byLink, key, pass)
    return { pass, path: `${ENTRANCE}?key=${key}` }
  }

  private file(passes: Map<string, Pass>, secret: string, pass: Pass): void {
    const hash = digest(secret)
    if (passes.has(hash)) return
    passes.set(hash, pass)
    pass.signal.addEventListener('abort', () => passes.delete(hash))
  }
}
