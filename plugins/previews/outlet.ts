import { once } from 'node:events'
import { createServer, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { messageOf, type Carried, type Carrier, type VirtualHost } from '../../gateway/api.ts'
import { Door } from './door.ts'

type Serve = (door: Door, ...visit: Parameters<VirtualHost['serve']>) => void

/** One preview's tunnel. It leads to a listener of its own, so nothing sent through it finds the app. */
export class Outlet {
  readonly door = new Door('https')
  state: Carried = {}
  /** Resolves when it has stopped, whatever the cause. */
  readonly stopped: Promise<void>
  private readonly stopping = new AbortController()
  private lastUrl?: string

  constructor(carrier: Carrier, serve: Serve, warn: (problem: string) => void) {
    this.stopped = this.run(carrier, serve).catch((error: unknown) => warn(messageOf(error)))
  }

  stop(): void {
    this.door.shut()
    this.stopping.abort()
  }

  private async run(carrier: Carrier, serve: Serve): Promise<void> {
    const server = createServer((request, response) => serve(this.door, request, response, false))
    server.on('upgrade', (request) => {
      const response = new ServerResponse(request)
      response.assignSocket(request.socket)
      serve(this.door, request, response, true)
    })
    try {
      await once(server.listen(0, '127.0.0.1'), 'listening')
      const local = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
      await carrier.carry(local, this.stopping.signal, (state) => this.follow(state))
    } finally {
      this.door.shut()
      server.close().closeAllConnections()
    }
  }

  private follow(state: Carried): void {
    // The links to an earlier address lead nowhere, or to whoever has it now.
    if (state.url && state.url !== this.lastUrl) this.door.shut()
    this.lastUrl = state.url ?? this.lastUrl
    this.state = state
  }
}
