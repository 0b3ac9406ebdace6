import { on } from 'svelte/events'
import { messageOf } from './request.ts'
import { session } from './session.svelte.ts'

const SIGNED_OUT = 4401
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [250, 4000]
const [SILENCE_MS, WATCH_EVERY_MS] = [45_000, 3000]

interface Reader<Entry> {
  /**
   * The path to open, asked for before each attempt. A browser hides why a socket was refused, so
   * this is the place for a plain request that finds out.
   */
  path(): Promise<string>
  /** If this fails, the attempt has failed. */
  opened?(): Promise<void>
  receive(entry: Entry): void
}

/** One of the gateway's sockets, opened again for as long as it is wanted. */
export class Stream<Entry> {
  /** Why it is down, if it is. */
  problem = $state('')
  private attempt = new AbortController()
  private retryMs = FIRST_RETRY_MS
  private retry?: ReturnType<typeof setTimeout>
  private heardAt = 0
  private socket?: WebSocket

  constructor(private readonly reader: Reader<Entry>) {}

  /** Returns a function that stops it. */
  start(): () => void {
    // After sleep or a change of network a dead socket still looks open, and pings are hidden from
    // scripts. Opening another costs little, so that is done whenever there is doubt.
    const renew = (): void => {
      if (!document.hidden) void this.connect()
    }
    const watch = setInterval(() => {
      if (Date.now() - this.heardAt > SILENCE_MS) renew()
    }, WATCH_EVERY_MS)
    const listeners = [on(document, 'visibilitychange', renew), on(window, 'online', renew)]
    void this.connect()
    return () => {
      clearInterval(watch)
      for (const off of listeners) off()
      this.hangUp()
    }
  }

  /** Returns false if it is down, and the message was dropped. */
  send(message: object): boolean {
    if (this.socket?.readyState !== WebSocket.OPEN) return false
    this.socket.send(JSON.stringify(message))
    return true
  }

  private async connect(): Promise<void> {
    this.hangUp()
    const { signal } = (this.attempt = new AbortController())
    this.heardAt = Date.now()
    try {
      const path = await this.reader.path()
      if (!signal.aborted) await this.listen(path, signal)
    } catch (error) {
      if (signal.aborted) return
      this.hangUp()
      this.problem = messageOf(error)
      this.retry = setTimeout(() => void this.connect(), this.retryMs)
      this.retryMs = Math.min(this.retryMs * 2, LAST_RETRY_MS)
    }
  }

  /** Fails when the socket is lost, and resolves once it is no longer wanted. */
  private listen(path: string, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const socket = (this.socket = new WebSocket(path))
      const opened = async (): Promise<void> => {
        await this.reader.opened?.()
        if (signal.aborted) return
        this.problem = ''
        this.retryMs = FIRST_RETRY_MS
      }
      const received = ({ data }: MessageEvent<string>): void => {
        this.heardAt = Date.now()
        this.reader.receive(JSON.parse(data) as Entry)
      }
      const closed = ({ code }: CloseEvent): void => {
        if (code === SIGNED_OUT) session.signedOut = true
        reject(new Error('The connection to Postern was lost.'))
      }
      socket.addEventListener('open', () => void opened().catch(reject), { signal })
      socket.addEventListener('message', received, { signal })
      socket.addEventListener('close', closed, { signal })
      signal.addEventListener('abort', () => {
        socket.close()
        resolve()
      })
    })
  }

  private hangUp(): void {
    clearTimeout(this.retry)
    this.attempt.abort()
  }
}
