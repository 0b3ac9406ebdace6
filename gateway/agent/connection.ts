// The one module that knows the ACP SDK.
import {
  client,
  RequestError,
  type AnyMessage,
  type ClientConnection,
} from '@agentclientprotocol/sdk'
import { settlesWithin } from '../deadline.ts'
import { oneLine } from '../text.ts'
import type { Child, Exit } from '../workspace/contract.ts'
import { AgentError, RpcError, type Params } from './contract.ts'
import { asObject, isObject } from './json.ts'
import { readLines } from './lines.ts'

const MAX_LINE_CHARS = 32 * 1024 * 1024

export interface Handlers {
  notification(method: string, params: Params): void
  /** Throws an `RpcError` to refuse. */
  request(method: string, params: Params): Promise<Params>
  garbage(line: string): void
}

/**
 * JSON-RPC with one agent process. Notifications are taken before the SDK sees them: it drops the
 * kinds that it does not know, lets a prompt's result overtake its text, and is six times slower.
 */
export class Connection {
  /** Resolves, with the reason, once the agent can say no more. */
  readonly closed: Promise<AgentError>
  private readonly sdk: ClientConnection

  constructor(child: Child, label: string, handlers: Handlers) {
    const toSdk = new TransformStream<AnyMessage, AnyMessage>()
    const forward = toSdk.writable.getWriter()
    this.sdk = client({ name: 'postern' })
      .onRequest('*', ({ method, params }) =>
        handlers.request(method, asObject(params)).catch((error: unknown) => {
          throw error instanceof RpcError ? new RequestError(error.code, error.message) : error
        }),
      )
      .connect({
        readable: toSdk.readable,
        writable: new WritableStream({
          write: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
        }),
      })

    const onLine = (line: string): void => {
      const frame = parseFrame(line)
      if (!frame) {
        if (line.trim()) handlers.garbage(line)
      } else if ('id' in frame) {
        forward.write(frame as unknown as AnyMessage).catch(() => undefined)
      } else {
        handlers.notification(String(frame.method), asObject(frame.params))
      }
    }
    let tooLong = false
    readLines(child.stdout, MAX_LINE_CHARS, onLine, () => (tooLong = true))

    const silent = new Promise((resolve) => child.stdout.once('close', resolve))
    this.closed = Promise.race([child.exited, silent]).then(async () => {
      const ended = await settlesWithin(Promise.all([child.exited, silent]), tooLong ? 0 : 500)
      if (!ended) void child.stop(true)
      const exit = await child.exited
      this.sdk.close()
      const reason = tooLong ? 'sent a message of over 32 MiB' : describeExit(exit)
      return new AgentError('gone', `${label} ${reason}.`)
    })
  }

  async request(method: string, params: Params): Promise<Params> {
    try {
      return asObject(await this.sdk.agent.request(method, params))
    } catch (error) {
      if (error instanceof RequestError) throw new RpcError(error.code, error.message, error.data)
      throw this.sdk.signal.aborted ? await this.closed : error
    }
  }

  async notify(method: string, params: Params): Promise<void> {
    if (!this.sdk.signal.aborted) await this.sdk.agent.notify(method, params)
  }
}

function parseFrame(line: string): Params | undefined {
  let frame: unknown
  try {
    frame = JSON.parse(line)
  } catch {
    return undefined
  }
  if (!isObject(frame) || frame.jsonrpc !== '2.0') return undefined
  const isReply = 'id' in frame && ('result' in frame || 'error' in frame)
  return typeof frame.method === 'string' || isReply ? frame : undefined
}

function describeExit({ code, signal, stderr }: Exit): string {
  const how = signal ? `was killed (${signal})` : `exited with code ${code}`
  const lastWords = oneLine(stderr.trim().split('\n').slice(-3).join(' '), 400).replace(/\.$/, '')
  return lastWords ? `${how}: ${lastWords}` : how
}
