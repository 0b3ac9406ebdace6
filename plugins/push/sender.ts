import { hash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, Refusal, type Host } from '../../gateway/api.ts'
import type { Store, Subscriber } from './store.ts'

const PATIENCE_MS = 15_000
const RETRIES_MS = [2000, 30_000, 300_000]
/** How long a push service keeps a notice for a device that is off. */
const KEPT_SECONDS = 24 * 3600
/** A signature is good for twelve hours, and Apple wants no more than one an hour. */
const SIGN_EVERY_MS = 6 * 3600_000
const GONE = [404, 410]

/** What the service worker is given. A notice replaces the last with the same path. */
export interface Notice {
  title: string
  body: string
  path: string
}

/** Encrypts notices, and posts them to the devices' push services. */
export class Sender {
  private readonly signatures = new Map<string, { header: string; at: number }>()
  /** The latest notice for each device and path, while it is under way. */
  private readonly latest = new Map<string, Notice>()

  constructor(
    private readonly host: Host,
    private readonly store: Store,
    private readonly contact: string,
  ) {}

  /** Tries again while the service is out of reach, and the notice is still true and the latest. */
  async deliver(device: string, notice: Notice, isTrue: () => boolean): Promise<void> {
    const { signal } = this.host
    const key = device + notice.path
    this.latest.set(key, notice)
    for (const waitMs of [0, ...RETRIES_MS]) {
      await sleep(waitMs, undefined, { signal })
      if (this.latest.get(key) !== notice) return
      const subscriber = this.store.subscriber(device)
      if (!subscriber || !isTrue()) break
      try {
        await this.send(subscriber, notice)
        break
      } catch (error) {
        if (error instanceof Refusal && error.code === 'not_found') break
        this.host.report(`A notice was not delivered. ${messageOf(error)}`)
        if (error instanceof Refusal) break
      }
    }
    if (this.latest.get(key) === notice) this.latest.delete(key)
  }

  /** One attempt. A `Refusal` means that another would do no better. */
  async send({ endpoint, keys }: Subscriber, notice: Notice): Promise<void> {
    const { encrypt } = await import('web-push')
    const { origin, host } = new URL(endpoint)
    // Notices that wait under one topic replace each other. Apple is reported to refuse the header.
    const topic = hash('sha256', keys.auth + notice.path, 'base64url').slice(0, 32)
    const response = await this.host.fetch(endpoint, {
      method: 'POST',
      redirect: 'manual',
      signal: AbortSignal.any([this.host.signal, AbortSignal.timeout(PATIENCE_MS)]),
      headers: {
        authorization: await this.signature(origin),
        'content-encoding': 'aes128gcm',
        'content-type': 'application/octet-stream',
        ttl: String(KEPT_SECONDS),
        // Any less, and a sleeping phone gets it only when it next wakes.
        urgency: 'high',
        ...(!host.endsWith('.apple.com') && { topic }),
      },
      body: encrypt(keys.p256dh, keys.auth, JSON.stringify(notice), 'aes128gcm').cipherText,
    })
    const answer = await response.text()
    if (response.ok) return this.host.report()
    if (GONE.includes(response.status)) {
      this.store.drop(endpoint)
      throw new Refusal(
        'not_found',
        'This browser’s subscription has ended. Turn notices on again.',
      )
    }
    // Only Apple's one word: the rest of an answer may repeat the endpoint, which is a secret.
    const reason = /"reason": ?"(\w{1,40})"/.exec(answer)?.[1]
    const message = `${host} answered with ${response.status}${reason ? ` (${reason})` : ''}.`
    const isPassing = response.status === 429 || response.status >= 500
    throw isPassing ? new Error(message) : new Refusal('unavailable', message)
  }

  private async signature(origin: string): Promise<string> {
    const { getVapidHeaders } = await import('web-push')
    const { publicKey, privateKey } = await this.store.keys()
    const last = this.signatures.get(origin)
    if (last && Date.now() - last.at < SIGN_EVERY_MS) return last.header
    const headers = getVapidHeaders(origin, this.contact, publicKey, privateKey, 'aes128gcm')
    this.signatures.set(origin, { header: headers.Authorization, at: Date.now() })
    return headers.Authorization
  }
}
