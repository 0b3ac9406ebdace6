import type { IncomingMessage, ServerResponse } from 'node:http'
import { addAbortListener } from 'node:events'
import { messageOf, newId, Refusal, refusalStatus } from '../../gateway/api.ts'
import type { Carrier, Log } from '../../gateway/api.ts'
import type { Content } from './content.ts'
import { Door, ENTRANCE, type Pass } from './door.ts'
import { Outlet } from './outlet.ts'
import { escapeHtml, PAGE_HEADERS, sendPage } from './page.ts'

export const ID_LETTERS = 16

export type Target = { port: number } | { path: string }

/** A port or a file of one chat, under a host name that nothing else has had. */
export class Preview {
  readonly id = newId(ID_LETTERS)
  /** For `<id>.localhost`. */
  readonly door = new Door('http')
  outlet?: Outlet
  private remoteVisits = 0
  private outletNeededAt = 0

  constructor(
    readonly chat: string,
    readonly target: Target,
    private readonly content: Content,
    private readonly log: Log,
  ) {}

  shares(): Pass[] {
    const passes = [...this.door.passes(), ...(this.outlet?.door.passes() ?? [])]
    return passes.filter(({ kind }) => kind === 'share')
  }

  startTunnel(carrier: Carrier): void {
    this.outletNeededAt = Date.now()
    if (this.outlet) return
    const outlet = new Outlet(carrier, this.serve.bind(this), (problem) => this.log.warn(problem))
    this.outlet = outlet
    void outlet.stopped.then(() => this.outlet === outlet && this.stopTunnel())
  }

  stopTunnel(): void {
    this.outlet?.stop()
    this.outlet = undefined
  }

  /** A link that still works needs it, and so does anyone who was let in and is still there. */
  stopTunnelIfIdle(ms: number): void {
    const hasLink = this.outlet?.door.passes().some(({ endsAt }) => endsAt < Infinity)
    if (this.remoteVisits) this.outletNeededAt = Date.now()
    else if (!hasLink && Date.now() - this.outletNeededAt >= ms) this.stopTunnel()
  }

  close(): void {
    this.door.shut()
    this.stopTunnel()
    this.content.close?.()
  }

  serve(door: Door, request: IncomingMessage, response: ServerResponse, upgrading: boolean): void {
    if (upgrading) mindSocket(request, response)
    this.answer(door, request, response, upgrading).catch((error: unknown) => {
      if (error instanceof Refusal) return refuse(response, error)
      this.log.warn(`A preview failed: ${messageOf(error)}`)
      refuse(response, new Refusal('unavailable', 'This preview failed.'))
    })
  }

  private async answer(
    door: Door,
    request: IncomingMessage,
    response: ServerResponse,
    upgrading: boolean,
  ): Promise<void> {
    const [path = '', query] = request.url?.split('?') ?? []
    if (!path.startsWith('/')) throw new Refusal('invalid', 'This is not a proxy.')
    if (path === ENTRANCE) {
      const cookies = door.enter(request, new URLSearchParams(query).get('key') ?? '')
      response.writeHead(303, { ...PAGE_HEADERS, location: '/', 'set-cookie': cookies }).end()
      return
    }

    const { signal } = door.admit(request)
    const watch = addAbortListener(signal, () => request.socket.destroy())
    const isRemote = door !== this.door
    if (isRemote) this.remoteVisits++
    response.once('close', () => {
      watch[Symbol.dispose]()
      if (!isRemote) return
      this.remoteVisits--
      this.outletNeededAt = Date.now()
    })
    await this.content.serve({ request, response, upgrading, origin: door.originOf(request) })
  }
}

/** The server has let go of a socket that asks for an upgrade, and neither guards nor closes it. */
export function mindSocket({ socket }: IncomingMessage, response: ServerResponse): void {
  socket.on('error', () => undefined).once('end', () => socket.destroySoon())
  response.once('finish', () => socket.destroySoon())
}

export function refuse(response: ServerResponse, { code, message }: Refusal): void {
  if (response.headersSent) response.destroy()
  else sendPage(response, refusalStatus[code], 'Preview', `<p>${escapeHtml(message)}</p>`)
}
