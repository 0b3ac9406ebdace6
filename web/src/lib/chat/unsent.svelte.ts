import { createContext } from 'svelte'
import { on } from 'svelte/events'
import { api, type Message } from '../api.ts'
import { isRefusal, isStatus, messageOf } from '../request.ts'
import type { Uploaded } from '../gateway.ts'
import { keep, kept } from '../kept.ts'

const RETRY_MS = 3000

export interface Outgoing {
  chat: string
  key: string
  at: number
  text: string
  files: Uploaded[]
  later?: boolean
  /** Why the gateway would not take it. It then waits for its writer. */
  refusal?: string
}

/**
 * The messages that the gateway is not known to have. Each is kept in the browser and sent, in
 * order, until it is answered. Its key lets the gateway take it only once, whichever tab sends it.
 */
export class Unsent {
  messages = $state.raw<Outgoing[]>([])
  /** Why they are not leaving, if they are not. */
  problem = $state('')
  private readonly ownKeys = new Set<string>()
  /** Those that the browser had no room for. */
  private readonly unkept = new Map<string, Outgoing>()
  private flushing = false

  /** Returns a function that stops it. */
  start(): () => void {
    const flush = (): void => void this.flush()
    const timer = setInterval(() => this.problem && flush(), RETRY_MS)
    const listeners = [on(window, 'online', flush), on(window, 'storage', flush)]
    flush()
    return () => {
      clearInterval(timer)
      for (const off of listeners) off()
    }
  }

  add(message: Omit<Outgoing, 'key' | 'at'>): void {
    const at = Math.max(Date.now(), (this.messages.at(-1)?.at ?? 0) + 1)
    this.retry({ ...message, at, key: this.newKey() })
  }

  retry(message: Outgoing): void {
    this.store({ ...message, refusal: undefined })
    void this.flush()
  }

  remove(key: string): void {
    if (!this.messages.some((message) => message.key === key)) return
    keep(`unsent:${key}`)
    this.unkept.delete(key)
    this.read()
  }

  /** For a button's command, which must act now or not at all. */
  sendNow(chat: string, text: string): Promise<unknown> {
    return api.send(chat, { text, key: this.newKey() })
  }

  isOwn(key: string): boolean {
    return this.ownKeys.has(key)
  }

  private async flush(): Promise<void> {
    this.read()
    if (this.flushing) return
    this.flushing = true
    for (let next = this.next(); next; next = this.next()) {
      try {
        await api.send(next.chat, asSent(next))
        this.remove(next.key)
      } catch (error) {
        if (!isRefusal(error) || isStatus(error, 401)) {
          this.problem = messageOf(error)
          break
        }
        this.store({ ...next, refusal: messageOf(error) })
      }
    }
    if (!this.next()) this.problem = ''
    this.flushing = false
  }

  private next(): Outgoing | undefined {
    return this.messages.find(({ refusal }) => !refusal)
  }

  private store(message: Outgoing): void {
    if (!keep(`unsent:${message.key}`, message)) this.unkept.set(message.key, message)
    this.read()
  }

  private read(): void {
    const stored = kept<Outgoing>('unsent:').map(([, message]) => [message.key, message] as const)
    this.messages = [...new Map([...stored, ...this.unkept]).values()].sort((a, b) => a.at - b.at)
  }

  /** `crypto.randomUUID` is missing where the page is served over plain HTTP. */
  private newKey(): string {
    const key = crypto.getRandomValues(new Uint32Array(4)).join('-')
    this.ownKeys.add(key)
    return key
  }
}

function asSent({ text, key, files, later }: Outgoing): Message {
  return { text, key, later, files: files.map(({ id }) => id) }
}

export const [getUnsent, setUnsent] = createContext<Unsent>()
