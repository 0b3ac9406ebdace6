import { Agent, request as send, type IncomingMessage } from 'node:http'
import { pipeline, type Duplex } from 'node:stream'
import { Refusal, type Ports } from '../../gateway/api.ts'
import type { Content, Visit } from './content.ts'
import { forServer, forVisitor } from './headers.ts'

/** Below the five seconds after which most servers drop an idle connection. */
const IDLE_MS = 4000

/** Passes requests and WebSockets to one port of a workspace, over proved connections only. */
export class DevServer implements Content {
  private readonly agent = new Agent({ keepAlive: true, timeout: IDLE_MS })

  constructor(
    private readonly ports: Ports,
    private readonly port: number,
  ) {
    this.agent.createConnection = (_, hand) => {
      ports.connect(port).then(
        (socket) => hand?.(null, socket),
        (error: Error) => hand?.(error, undefined as never),
      )
      return undefined
    }
  }

  async check(): Promise<void> {
    if ((await this.ports.list()).some(({ port }) => port === this.port)) return
    throw new Refusal('not_found', `Nothing of this workspace listens on port ${this.port}.`)
  }

  serve({ request, response, upgrading, origin }: Visit): Promise<void> {
    const { agent, port } = this
    const { promise, resolve, reject } = Promise.withResolvers<void>()
    const headers = forServer(request.headers, origin, port)
    if (upgrading) Object.assign(headers, { connection: 'upgrade', upgrade: 'websocket' })
    const sent = send({ agent, port, method: request.method, path: request.url, headers })
    const writeHead = (answer: IncomingMessage, more = {}): boolean => {
      try {
        const shown = { ...forVisitor(answer.headers, origin, port), ...more }
        response.writeHead(answer.statusCode ?? 0, shown).flushHeaders()
        resolve()
        return true
      } catch {
        reject(new Refusal('unavailable', `What port ${port} answered is not valid HTTP.`))
        return false
      }
    }

    response.once('close', () => sent.destroy())
    sent.on('error', (error) => {
      const silent = new Refusal('unavailable', `Port ${port} gave no answer in plain HTTP.`)
      reject(error instanceof Refusal ? error : silent)
    })
    sent.once('response', (answer) => {
      if (writeHead(answer)) pipeline(answer, response, () => undefined)
    })
    if (!upgrading) {
      // A server that switches protocols unasked has its connection closed, with no error.
      sent.once('close', () => reject(new Refusal('unavailable', `Port ${port} gave no answer.`)))
      request.pipe(sent)
      return promise
    }
    sent.once('upgrade', (answer, server, head) => {
      server.unshift(head)
      if (writeHead(answer, { connection: 'upgrade', upgrade: 'websocket' }))
        join(request.socket, server)
      else server.destroy()
    })
    sent.end()
    return promise
  }

  close(): void {
    this.agent.destroy()
  }
}

function join(visitor: Duplex, server: Duplex): void {
  pipeline(visitor, server, () => server.destroy())
  pipeline(server, visitor, () => visitor.destroy())
}
