import type { AddressInfo, Socket } from 'node:net'
import cookies from '@fastify/cookie'
import files from '@fastify/static'
import sockets, { type WebSocket } from '@fastify/websocket'
import { fastify } from 'fastify'
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import { requireOwner } from '../access/people.ts'
import { explain, messageOf, Refusal, refusalStatus } from '../errors.ts'
import type { Log } from '../log.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Settings } from '../settings/settings.ts'
import type { Address } from './address.ts'
import type { Request, Route, VirtualHost } from './contract.ts'
import type { Gate } from './gate.ts'
import { parseRequest } from './parse.ts'
import { METHODS, Router } from './router.ts'

const BODY_BYTES = 1024 * 1024
const TOO_LARGE = new Refusal('too_large', 'A body can be 1 MiB at most.')
const BYTES = 'application/octet-stream'
const PING_MS = 25_000
const [SIGNED_OUT, INTERNAL_ERROR] = [4401, 1011]
/** Probes come under whatever name the machine has, and are told nothing worth stealing. */
const PROBE = /^\/(healthz|readyz)(\?|$)/

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
}

type Serve = (socket: WebSocket, closed: AbortSignal) => Promise<void>

/** What is left to do for a request that has passed the gate. */
interface Admitted {
  answer(reply: FastifyReply): unknown
  serve?: Serve
}

/** Serves the routes that have been added, each behind the gate. */
export class HttpServer {
  private readonly app: FastifyInstance
  private readonly router: Router
  /** Each open socket, with a check that whoever opened it is still signed in. */
  private readonly open = new Map<WebSocket, () => boolean>()
  /** Those that virtual hosts have taken over, which closing the server would wait for. */
  private readonly lent = new Set<Socket>()
  private pings?: NodeJS.Timeout

  constructor(
    routes: Registry<Route>,
    private readonly virtualHosts: Registry<VirtualHost>,
    readonly gate: Gate,
    private readonly address: Address,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {
    const { trustedProxies } = settings.core
    this.router = new Router(routes, log)
    this.app = fastify({
      bodyLimit: BODY_BYTES,
      forceCloseConnections: true,
      // Without these it loads compilers of its own, which the bundle leaves out.
      schemaController: {
        compilersFactory: { buildValidator: noJsonSchemas, buildSerializer: noJsonSchemas },
      },
      // Their word is taken for the host name, and for the address in the audit log. It grants nothing.
      trustProxy: trustedProxies.length ? trustedProxies : false,
      frameworkErrors: (error, _, reply) => this.fail(error, reply as FastifyReply),
    })
  }

  /** The address to give to a browser. */
  get url(): string {
    return this.address.outside()[0]?.href.replace(/\/+$/, '') ?? this.addressBy('localhost') ?? ''
  }

  /** Where it listens, if it does. `anywhere` stands for every address. */
  addressBy(anywhere: string): string | undefined {
    const { address, port } = (this.app.server.address() ?? {}) as Partial<AddressInfo>
    const host = address === '0.0.0.0' || address === '::' ? anywhere : address
    return host && `http://${host.includes(':') ? `[${host}]` : host}:${port}`
  }

  async start(): Promise<void> {
    const { app } = this
    await app.register(cookies)
    await app.register(files, { serve: false, preCompressed: true })
    await app.register(sockets, { options: { maxPayload: BODY_BYTES } })
    // Left unread, for the route to stream.
    app.addContentTypeParser(BYTES, (_request, _payload, done) => done(null))
    app.setErrorHandler((error: FastifyError, _, reply) =>
      this.fail(error.code === 'FST_ERR_CTP_BODY_TOO_LARGE' ? TOO_LARGE : error, reply),
    )
    app.setNotFoundHandler((_, reply) =>
      this.fail(new Refusal('not_found', 'No such route.'), reply),
    )
    // Before the body is read or a socket is opened.
    app.addHook('onRequest', async (request, reply) => {
      if (this.handOver(request, reply)) return
      reply.headers(HEADERS)
      if (!PROBE.test(request.url)) this.gate.checkSite(request)
    })
    this.mountRoutes()
    this.gate.onRevoked(() => this.closeSignedOut())

    const { host, port } = this.settings.core
    await app.listen({ host, port }).catch((error: unknown) => {
      const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE'
      const cause = taken ? 'another program is using that port' : messageOf(error)
      const cure = 'Change POSTERN_PORT or POSTERN_HOST.'
      throw new Refusal('conflict', `Cannot listen on ${host}:${port}: ${cause}. ${cure}`)
    })
    // Tunnels and proxies drop a connection that stays silent.
    this.pings = setInterval(() => this.open.forEach((_, socket) => socket.ping()), PING_MS)
  }

  async stop(): Promise<void> {
    clearInterval(this.pings)
    for (const socket of this.open.keys()) socket.terminate()
    for (const socket of this.lent) socket.destroy()
    await this.app.close()
  }

  /** Calls back once if whoever made this request is signed out before `until` aborts. */
  onSignOut(request: Request, until: AbortSignal, listener: () => void): void {
    this.gate.onSignOut(request, until, listener)
  }

  /** By the Host header itself, so that no other header can lead from a virtual host to the app. */
  private handOver({ raw, ws }: FastifyRequest, reply: FastifyReply): boolean {
    const hostname = URL.parse(`http://${raw.headers.host}`)?.hostname ?? ''
    const virtual = this.virtualHosts.all().find((each) => each.answersTo(hostname))
    if (!virtual) return false
    const { socket } = raw
    if (ws) this.lent.add(socket.once('close', () => this.lent.delete(socket)))
    virtual.serve(raw, reply.hijack().raw, ws)
    return true
  }

  private mountRoutes(): void {
    const admitted = new WeakMap<Request, Admitted>()
    for (const method of METHODS) {
      this.app.route<{ Params: Request['params'] }>({
        method,
        url: '/*',
        onRequest: async (request) => {
          const { route, params } = this.router.find(method, request.url)
          request.params = params
          admitted.set(request, this.admit(route, request))
        },
        handler: async (request, reply) => admitted.get(request)?.answer(reply),
        wsHandler:
          method === 'GET'
            ? (socket, request) => this.hold(socket, request, admitted.get(request)?.serve)
            : undefined,
      })
    }
  }

  /** Refuses all that can be refused before the body is read or a socket is opened. */
  private admit(route: Route, request: Request): Admitted {
    const person = 'serve' in route ? undefined : this.gate.require(request)
    if (person && route.ownersOnly) requireOwner(person, route.ownersOnly)
    if (route.query) request.query = parseRequest(route.query, request.query)
    if (route.body === 'any') request.raw.headers['content-type'] = BYTES
    if (route.body === 'bytes' && request.headers['content-type'] !== BYTES)
      throw new Refusal('invalid', `Send the bytes as ${BYTES}.`)
    const serve = person && 'socket' in route ? route.socket(request, person) : undefined
    if (request.ws && !serve) throw new Refusal('invalid', 'This address is not a WebSocket.')
    return { serve, answer: (reply) => this.answer(route.name, request, reply) }
  }

  private answer(name: string, request: Request, reply: FastifyReply): unknown {
    // Looked up anew: while the body came, its plugin may have restarted, or its sender signed out.
    const route = this.router.get(name)
    if (typeof route.body === 'object') request.body = parseRequest(route.body, request.body)
    if ('serve' in route) return route.serve(request, reply)
    if ('handle' in route) return route.handle(request, reply, this.gate.require(request))
    throw new Refusal('invalid', 'Open this address as a WebSocket.')
  }

  private hold(socket: WebSocket, request: Request, serve?: Serve): void {
    const closed = new AbortController()
    this.open.set(socket, () => this.gate.identify(request) !== undefined)
    socket.once('close', () => {
      this.open.delete(socket)
      closed.abort()
    })
    serve?.(socket, closed.signal).catch((error: unknown) => {
      if (socket.readyState === socket.OPEN) this.log.error({ err: error }, 'A socket failed')
      socket.close(INTERNAL_ERROR)
    })
  }

  private closeSignedOut(): void {
    for (const [socket, signedIn] of this.open) if (!signedIn()) socket.close(SIGNED_OUT)
  }

  private fail(error: Error & { statusCode?: number }, reply: FastifyReply): void {
    const refusal = explain(error)
    const status = refusal ? refusalStatus[refusal.code] : (error.statusCode ?? 500)
    if (status === 500) this.log.error({ err: error }, 'A request failed')
    const { message } =
      status === 500
        ? new Error('Postern failed on this request; see its log.')
        : (refusal ?? error)
    reply
      .code(status)
      .type('application/json')
      .send({ error: this.settings.secrets.mask(message) })
  }
}

function noJsonSchemas(): never {
  throw new Error('Routes are checked with zod')
}
