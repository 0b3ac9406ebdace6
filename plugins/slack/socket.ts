// Bolt's own app acknowledges an event before its listeners run, and its reconnection gives up at
// the first network error. So only its receiver is used, for one connection at a time.
import { setTimeout as sleep } from 'node:timers/promises'
import { SocketModeReceiver } from '@slack/bolt'
import { getGlobalDispatcher } from 'undici'
import { messageOf, Refusal, type Host } from '../../gateway/api.ts'
import { clientOptions, silent } from './client.ts'
import { explain, waitOf } from './errors.ts'
import type { App } from './manifest.ts'

const HELLO_MS = 30_000
/** A connection that ends sooner than this, unannounced, has failed. */
const STEADY_MS = 10_000
/** Slack's second try at an event comes after a minute. */
const LONGEST_PAUSE_MS = 30_000
const RIVAL =
  'Another program was connected to this Slack app when Postern started, and takes some of the messages. Stop it, or give each an app of its own.'

export interface Envelope {
  type: string
  body: unknown
  ack(): Promise<void>
}

/** Stays connected until the plugin stops. `prepare` runs before each connection. */
export async function stayConnected(
  host: Host,
  app: App,
  prepare: () => Promise<(envelope: Envelope) => void>,
): Promise<void> {
  let failures = 0
  let first = true
  const onHello = (connections: number): void => {
    // Later on, Slack may still be counting the connection that this one replaces.
    host.report(first && connections > 1 ? RIVAL : undefined)
    first = false
  }
  while (!host.signal.aborted) {
    try {
      await connection(host, app, await prepare(), onHello)
      failures = 0
    } catch (error) {
      if (host.signal.aborted) return
      if (error instanceof Refusal) throw error
      host.report(`No messages are coming in: ${messageOf(error)}`)
      const pauseMs = waitOf(error) ?? Math.min(1000 * 2 ** failures++, LONGEST_PAUSE_MS)
      await sleep(pauseMs, undefined, { signal: host.signal }).catch(() => undefined)
    }
  }
}

/** Resolves when a connection ends as they all do, and rejects with the cause of any other end. */
async function connection(
  host: Host,
  { appToken, apiUrl }: App,
  onEnvelope: (envelope: Envelope) => void,
  onHello: (connections: number) => void,
): Promise<void> {
  host.signal.throwIfAborted()
  const { client } = new SocketModeReceiver({
    appToken,
    logger: silent,
    autoReconnectEnabled: false,
    // The one that `fetch` uses, which follows the gateway's proxy settings.
    dispatcher: getGlobalDispatcher(),
    installerOptions: { clientOptions: clientOptions(host, apiUrl) },
  })
  const ended = Promise.withResolvers<void>()
  const end = (): void => ended.resolve()
  const deadline = setTimeout(end, HELLO_MS)
  let socketHost = new URL(apiUrl).host
  let openedAt: number | undefined
  let farewell: string | undefined

  client.on(
    'authenticated',
    ({ url }: { url: string }) => (socketHost = URL.parse(url)?.host ?? ''),
  )
  client.on('ws_message', (data: unknown) => {
    const frame = readFrame(data)
    if (frame.type === 'disconnect') farewell = frame.reason
    if (frame.type !== 'hello') return
    clearTimeout(deadline)
    openedAt = Date.now()
    onHello(frame.num_connections ?? 1)
  })
  client.on('slack_event', onEnvelope)
  client.on('disconnected', end)
  host.signal.addEventListener('abort', end)
  client.start().catch((error: unknown) => ended.reject(explain(error, 'app-level', apiUrl)))
  await ended.promise.finally(() => {
    clearTimeout(deadline)
    host.signal.removeEventListener('abort', end)
    void client.disconnect()
  })

  if (farewell === 'link_disabled') throw new Error('Socket Mode is off in the app’s settings.')
  if (openedAt === undefined) {
    throw new Error(
      `The socket to ${socketHost} did not open. A proxy or network policy must let WebSockets through to it.`,
    )
  }
  const routine = farewell === 'warning' || farewell === 'refresh_requested'
  if (!routine && Date.now() - openedAt < STEADY_MS) {
    throw new Error(`The socket to ${socketHost} closed soon after it opened.`)
  }
}

/** The client tells of no frame's content but an envelope's. */
function readFrame(data: unknown): { type?: string; reason?: string; num_connections?: number } {
  try {
    return Object(JSON.parse(String(data))) as object
  } catch {
    return {}
  }
}
