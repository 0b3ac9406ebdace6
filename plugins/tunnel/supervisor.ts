import { setTimeout as sleep } from 'node:timers/promises'
import { backoffMs, findOrFetch, messageOf, oneLine } from '../../gateway/api.ts'
import type { Child, Host, Tunnel } from '../../gateway/api.ts'
import { launch } from './launch.ts'

const CONNECT_MS = 60_000
/** Long, because a quick tunnel keeps its address only for as long as its program runs. */
const RECONNECT_MS = 10 * 60_000
/** A tunnel that has run this long starts again without delay. */
const HEALTHY_MS = 60_000
/** A download that always fails late must not use up someone's data. */
const DOWNLOAD_BACKOFF_TIMES = 30
const CAUSE_CHARS = 400

export type Status =
  | { state: 'fetching'; progress: number }
  | { state: 'connecting'; cause?: string }
  | { state: 'up'; url: string }
  /** It was up, and its program is trying to get back. */
  | { state: 'down'; cause: string }
  /** `wasUp` is false if the last run never got through. */
  | { state: 'failed'; cause: string; wasUp: boolean }

/** What a tunnel leads to, and for how long. */
export interface Destination {
  local(): string
  signal: AbortSignal
  /** Makes its address known, until the result is called. */
  publish?: Host['address']['publish']
}

/** Keeps one tunnel's program running, and its address published. */
export class Supervisor {
  status: Status = { state: 'connecting' }
  /** Ends the present try, and the pause that follows it. */
  private round = new AbortController()
  private wasUp = false

  constructor(
    private readonly host: Host,
    private readonly name: string,
    private readonly to: Destination,
    private readonly onChange: (status: Status) => void,
  ) {}

  /** Looked up each time, because the plugin that adds it may have started again. */
  get tunnel(): Tunnel | undefined {
    return this.host.items('tunnel').find(({ name }) => name === this.name)
  }

  async run(): Promise<void> {
    const { signal } = this.to
    await this.host.serving
    for (let failures = 1; !signal.aborted; failures++) {
      const began = Date.now()
      this.wasUp = false
      this.round = new AbortController()
      const over = AbortSignal.any([signal, this.round.signal])
      const cause = await this.attempt(over).catch(messageOf)
      if (over.aborted) continue
      if (this.wasUp && Date.now() - began > HEALTHY_MS) failures = 1
      const times = this.status.state === 'fetching' ? DOWNLOAD_BACKOFF_TIMES : 1
      this.set({ state: 'failed', cause: this.fitToShow(cause), wasUp: this.wasUp })
      await sleep(backoffMs(failures) * times, undefined, { signal: over }).catch(() => undefined)
    }
  }

  /** Starts afresh, at once. */
  retry(): void {
    this.set({ state: 'connecting' })
    this.round.abort()
  }

  /** Resolves with why it ended. */
  private async attempt(over: AbortSignal): Promise<string> {
    const { host, tunnel } = this
    if (!tunnel) {
      const names = host.items('tunnel').map(({ name }) => name)
      return `There is no tunnel called ${this.name}. There are ${names.join(', ')}.`
    }
    const local = this.to.local()
    const program = tunnel.program(local)
    const command = await findOrFetch(host, program.command, tunnel.build, (progress) =>
      this.set({ state: 'fetching', progress }),
    )
    // A failure stays on show through the tries that follow it.
    if (this.status.state !== 'failed') this.set({ state: 'connecting' })
    over.throwIfAborted()
    const child = await launch(host, { ...program, command })
    try {
      return await this.follow(child, tunnel, local, over)
    } finally {
      await child.stop(true)
    }
  }

  private async follow(
    child: Child,
    tunnel: Tunnel,
    local: string,
    over: AbortSignal,
  ): Promise<string> {
    const { createInterface } = process.getBuiltinModule('node:readline')
    const late = new AbortController()
    const giveUpIn = (ms: number): NodeJS.Timeout => setTimeout(() => late.abort(), ms)
    const signal = AbortSignal.any([over, late.signal])
    const read = tunnel.reader(local)
    let timer = giveUpIn(CONNECT_MS)
    let withdraw: (() => void) | undefined
    let cause: string | undefined
    let lastLine = ''
    try {
      signal.throwIfAborted()
      for await (const line of createInterface({ input: child.stdout, signal })) {
        if (!line.trim()) continue
        const news = read((lastLine = line))
        const { status } = this
        if (!news) continue
        if ('gone' in news) return news.gone
        if ('down' in news) {
          cause = this.fitToShow(news.down)
          if (status.state === 'up') timer = giveUpIn(RECONNECT_MS)
          if (this.wasUp) this.set({ state: 'down', cause })
          else if (status.state === 'connecting') this.set({ state: 'connecting', cause })
          continue
        }
        const url = URL.parse(news.url)
        if (url?.protocol !== 'https:') return 'Its address does not begin with https.'
        if (status.state === 'up' && status.url === url.origin) continue
        clearTimeout(timer)
        withdraw?.()
        withdraw = this.to.publish?.(url.origin, tunnel.visitorHeader)
        this.wasUp = true
        cause = undefined
        this.set({ state: 'up', url: url.origin })
      }
      if (signal.aborted) return cause ?? 'It did not connect in time.'
      await child.stop()
      const { code, signal: killedBy, stderr } = await child.exited
      const lastWords = this.wasUp ? '' : stderr || lastLine
      return cause ?? `Its program ended with ${killedBy ?? `status ${code}`}. ${lastWords}`
    } finally {
      clearTimeout(timer)
      withdraw?.()
    }
  }

  /** ngrok, for one, repeats a token that it refuses. */
  private fitToShow(text: string): string {
    return oneLine(this.host.mask(text), CAUSE_CHARS).replace(/(?<![.…])$/, '.')
  }

  private set(status: Status): void {
    if (this.to.signal.aborted) return
    this.status = status
    this.onChange(status)
  }
}
