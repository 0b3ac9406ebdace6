// How the `postern` command reaches the running gateway. The socket's folder decides who may.
import { once } from 'node:events'
import { chmodSync, rmSync } from 'node:fs'
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http'
import { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { explain, messageOf, Refusal } from '../errors.ts'
import type { StateFolder } from '../store/state-folder.ts'

export type Order =
  | 'status'
  | 'link'
  | 'greet'
  | 'pair'
  | 'token'
  | 'reset-token'
  | 'doctor'
  | 'backup'
  | 'audit'
  | 'policy'
export type Output = string | Iterable<string> | AsyncIterable<string | Uint8Array>
export type Orders = Record<Order, (argument?: string) => Output | Promise<Output>>

/** Returns a function that stops serving. */
export async function serveControl(state: StateFolder, orders: Orders): Promise<() => void> {
  async function answer(path: string, response: ServerResponse): Promise<void> {
    try {
      const [, name = '', argument] = path.split('/').map(decodeURIComponent)
      if (!Object.hasOwn(orders, name)) throw new Error('The running Postern is another version.')
      await pipeline(Readable.from(await orders[name as Order](argument || undefined)), response, {
        end: false,
      })
    } catch (error) {
      // Output may have left already, so a failure is told at its end.
      const failure = messageOf(explain(error) ?? error).toWellFormed()
      response.addTrailers({ failure: encodeURIComponent(failure) })
    }
    response.end()
  }
  rmSync(state.socket, { force: true })
  const server = createServer(({ url = '' }, response) => {
    response.flushHeaders()
    void answer(url, response)
  })
  await once(server.listen(state.socket), 'listening')
  chmodSync(state.socket, 0o666)
  return () => server.close()
}

/** The running gateway's output for an order, or nothing if none is running. */
export async function askGateway(
  state: StateFolder,
  order: Order,
  argument = '',
): Promise<Output | undefined> {
  try {
    process.chdir(state.path)
    const asking = request({
      socketPath: state.socket,
      path: `/${order}/${encodeURIComponent(argument)}`,
      agent: false,
    }).end()
    const [response] = (await once(asking, 'response')) as [IncomingMessage]
    return checked(response)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EACCES') return undefined
    throw new Refusal('forbidden', `This user may not reach the Postern on ${state.path}.`)
  }
}

export function textOf(output: Output): Promise<string> {
  return text(Readable.from(output))
}

async function* checked(response: IncomingMessage): AsyncGenerator<Uint8Array> {
  try {
    yield* response
  } catch {
    throw new Refusal('unavailable', 'The gateway stopped before it had finished. Try again.')
  }
  const { failure } = response.trailers
  if (failure) throw new Refusal('unavailable', decodeURIComponent(failure))
}
