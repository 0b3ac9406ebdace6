import { isIP } from 'node:net'
import type { FastifyReply, FastifyRequest } from 'fastify'
import type { PairingState } from '../access/contract.ts'
import type { Devices, Visitor } from '../access/devices.ts'
import type { Pairing } from '../access/pairing.ts'
import type { Person } from '../access/people.ts'
import { Refusal } from '../errors.ts'
import { digest } from '../ids.ts'
import type { Settings } from '../settings/settings.ts'
import type { Address } from './address.ts'
import { bearerOf } from './contract.ts'

const COOKIE_SECONDS = 400 * 24 * 3600

/** The one place that decides who a request is from. Its address and headers grant nothing. */
export class Gate {
  private readonly watches = new Set<() => void>()

  constructor(
    private readonly devices: Devices,
    private readonly pairing: Pairing,
    private readonly settings: Settings,
    private readonly address: Address,
  ) {
    this.onRevoked(() => this.watches.forEach((check) => check()))
  }

  /** Refuses what another site's page could have caused, by pointing its name here or by script. */
  checkSite({ host, headers: { origin } }: FastifyRequest): void {
    const { allowedHosts, host: bound } = this.settings.core
    const outside = this.address.outside()
    const names = ['localhost', bound, ...outside.map(({ hostname }) => hostname), ...allowedHosts]
    const name = URL.parse(`http://${host}`)?.hostname.replace(/^\[|\]$/g, '') ?? ''
    if (!isIP(name) && !names.includes(name)) {
      const cure = 'To serve under that name, set POSTERN_PUBLIC_URL or POSTERN_ALLOWED_HOSTS.'
      throw new Refusal('forbidden', `This gateway does not answer to that host name. ${cure}`)
    }
    const isOwn =
      URL.parse(origin ?? '')?.host === host || outside.some((url) => url.origin === origin)
    if (origin !== undefined && !isOwn) {
      throw new Refusal('forbidden', 'Requests from other sites are refused.')
    }
  }

  /** Calls back whenever someone who was signed in may no longer be. */
  onRevoked(listener: () => void): void {
    this.devices.on('revoked', listener)
    this.settings.on('change', listener)
  }

  /** Calls back once if whoever made this request is signed out before `until` aborts. */
  onSignOut(request: FastifyRequest, until: AbortSignal, listener: () => void): void {
    if (until.aborted) return
    const check = (): void => {
      if (this.identify(request)) return
      this.watches.delete(check)
      listener()
    }
    this.watches.add(check)
    until.addEventListener('abort', () => this.watches.delete(check))
    check()
  }

  identify(request: FastifyRequest): Person | undefined {
    const bearer = bearerOf(request)
    if (bearer) return this.devices.byToken(bearer)
    return secretsIn(request)
      .values()
      .map((secret) => this.devices.byCookie(secret))
      .find(Boolean)
  }

  require(request: FastifyRequest): Person {
    const person = this.identify(request)
    if (person) return person
    const message =
      'Sign in with a link from `postern link`, or send POSTERN_TOKEN as a bearer token.'
    throw new Refusal('unauthenticated', message)
  }

  signIn(request: FastifyRequest, reply: FastifyReply, code: string): void {
    setCookie(request, reply, this.devices.signIn(code, this.visitorOf(request)))
  }

  /** How far this browser's pairing is. With `renew` it gets a code, if it has none. */
  pair(request: FastifyRequest, reply: FastifyReply, renew: boolean): PairingState {
    if (this.identify(request)) return { signedIn: true }
    const [own = '', ...planted] = secretsIn(request)
    const shown = planted.length ? undefined : this.pairing.codeOf(own)
    if (shown || !renew) return { signedIn: false, ...shown }
    const secret = this.pairing.open(this.visitorOf(request))
    setCookie(request, reply, secret)
    return { signedIn: false, ...this.pairing.codeOf(secret) }
  }

  signOut(request: FastifyRequest, reply: FastifyReply): void {
    for (const secret of secretsIn(request)) this.devices.signOut(secret)
    reply.clearCookie(cookieName(request), { path: '/' })
  }

  private visitorOf({ ip, headers, raw }: FastifyRequest): Visitor {
    const address = this.address.visitorBehind(raw) ?? ip
    const browser = headers['user-agent']?.slice(0, 300) ?? ''
    // A proxy that is believed may pass on whatever the client wrote, and a zone can hold words.
    return { address: isIP(address) ? address.replace(/%.*/, '') : 'unknown', browser }
  }
}

function setCookie(request: FastifyRequest, reply: FastifyReply, secret: string): void {
  reply.setCookie(cookieName(request), secret, {
    path: '/',
    httpOnly: true,
    sameSite: 'strict',
    secure: request.headers.origin?.startsWith('https:') === true,
    maxAge: COOKIE_SECONDS,
  })
}

/**
 * A page on a neighbouring name or port, such as a preview, may count as the same site. So the
 * cookie is void on what another page has caused, and one that it planted does not hide the real one.
 */
function secretsIn(request: FastifyRequest): string[] {
  const { cookie = '', 'sec-fetch-site': from } = request.headers
  if (from === 'same-site' || from === 'cross-site') return []
  const start = `${cookieName(request)}=`
  const pairs = cookie.split(/; */).filter((pair) => pair.startsWith(start))
  return pairs.map((pair) => pair.slice(start.length))
}

/** Cookies ignore ports, so two gateways on one machine would otherwise sign each other out. */
function cookieName(request: FastifyRequest): string {
  return `postern-${digest(request.host).slice(0, 8)}`
}
