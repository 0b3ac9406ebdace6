import { isIP } from 'node:net'
import type { FastifyReply, FastifyRequest } from 'fastify'
import type { Devices } from '../access/devices.ts'
import type { Person } from '../access/people.ts'
import { Refusal } from '../errors.ts'
import { digest } from '../ids.ts'
import type { Settings } from '../settings/settings.ts'

const COOKIE_SECONDS = 400 * 24 * 3600

/** The one place that decides who a request is from. Its address and headers grant nothing. */
export class Gate {
  constructor(
    private readonly devices: Devices,
    private readonly settings: Settings,
  ) {}

  /** Refuses what another site's page could have caused, by pointing its name here or by script. */
  checkSite({ host, headers: { origin } }: FastifyRequest): void {
    const { publicUrl, allowedHosts, host: bound } = this.settings.core
    const outside = publicUrl ? new URL(publicUrl) : undefined
    const name = URL.parse(`http://${host}`)?.hostname.replace(/^\[|\]$/g, '') ?? ''
    if (!isIP(name) && !['localhost', bound, outside?.hostname, ...allowedHosts].includes(name)) {
      const cure = 'To serve under that name, set POSTERN_PUBLIC_URL or POSTERN_ALLOWED_HOSTS.'
      throw new Refusal('forbidden', `This gateway does not answer to that host name. ${cure}`)
    }
    if (origin !== undefined && URL.parse(origin)?.host !== host && origin !== outside?.origin) {
      throw new Refusal('forbidden', 'Requests from other sites are refused.')
    }
  }

  /** Calls back whenever someone who was signed in may no longer be. */
  onRevoked(listener: () => void): void {
    this.devices.on('revoked', listener)
    this.settings.on('change', listener)
  }

  identify(request: FastifyRequest): Person | undefined {
    const bearer = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1]
    if (bearer) return this.devices.byToken(bearer)
    const secret = request.cookies[cookieName(request)]
    return secret ? this.devices.byCookie(secret) : undefined
  }

  require(request: FastifyRequest): Person {
    const person = this.identify(request)
    if (person) return person
    const message =
      'Sign in with a link from `postern link`, or send POSTERN_TOKEN as a bearer token.'
    throw new Refusal('unauthenticated', message)
  }

  signIn(request: FastifyRequest, reply: FastifyReply, code: string): void {
    const browser = request.headers['user-agent']?.slice(0, 300) ?? ''
    const secret = this.devices.signIn(code, { address: request.ip.slice(0, 64), browser })
    reply.setCookie(cookieName(request), secret, {
      path: '/',
      httpOnly: true,
      sameSite: 'strict',
      secure: request.headers.origin?.startsWith('https:') === true,
      maxAge: COOKIE_SECONDS,
    })
  }

  signOut(request: FastifyRequest, reply: FastifyReply): void {
    this.devices.signOut(request.cookies[cookieName(request)] ?? '')
    reply.clearCookie(cookieName(request), { path: '/' })
  }
}

/** Cookies ignore ports, so two gateways on one machine would otherwise sign each other out. */
function cookieName(request: FastifyRequest): string {
  return `postern-${digest(request.host).slice(0, 8)}`
}
