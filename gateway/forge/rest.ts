import { setTimeout as sleep } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { messageOf } from '../errors.ts'
import { digest } from '../ids.ts'
import { oneLine, shorten } from '../text.ts'
import { Locks } from '../workspace/locks.ts'
import { ForgeError, type Forge } from './contract.ts'
import { dataIn, errorOf, limitWait, quotaWait, waitError, wordsOf } from './failures.ts'
import type { GraphAnswer } from './failures.ts'
import { PageCache, type Page } from './page-cache.ts'

const PATIENCE_MS = 60_000
/** A rate limit that ends this soon is waited out. */
const SHORT_WAIT_MS = 3000
const MOST_PAGES = 200
const LOG_CHARS = 20_000

type Query = Record<string, string | number | undefined>

interface Sent {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'
  headers: Record<string, string>
  body?: string
  redirect: 'follow' | 'manual'
  signal: AbortSignal
}

/** As `fetch`: it throws only if no answer came. */
export type Send = (url: string, request: Sent) => Promise<Response>

export interface RestParts extends Pick<Forge, 'label' | 'limits'> {
  api: string
  /** The query that asks for the longest pages. */
  pageSize: { name: string; items: number }
  send: Send
  token(): Promise<string>
  mask(text: string): string
  report?(problem?: string): void
}

interface Asking {
  method?: Sent['method']
  query?: string
  body?: object
  etag?: string
  isWrite?: boolean
}

/** A forge's API for one account: a request at a time, within its limits, and page by page. */
export class Rest {
  private readonly turns = new Locks()
  private readonly cache = new PageCache()
  private blockedUntil = 0
  private strikes = 0
  private lastWrite = 0

  constructor(private readonly parts: RestParts) {}

  async get<Result>(path: string, query: Query = {}): Promise<Result> {
    return (await this.page<Result>(path, encode(query))).value
  }

  /** Every item of a list whose pages link to the next. */
  async all<Item>(path: string, query: Query = {}, key?: string): Promise<Item[]> {
    const { name, items } = this.parts.pageSize
    const all: Item[] = []
    let next: string | undefined = encode({ ...query, [name]: items })
    for (let pages = 1; next; pages++) {
      if (pages > MOST_PAGES) throw this.tooLong(path)
      const page: { value: unknown; next?: string } = await this.page(path, next)
      const found = itemsIn<Item>(page.value, key)
      // Its ETag would stay the same when a page came to follow it.
      if (!page.next && found.length >= items) this.cache.delete(`${path}?${next}`)
      all.push(...found)
      next = page.next
    }
    return all
  }

  /** The same, for a list that gives no links and so ends only with an empty page. */
  async *numbered<Item>(path: string, query: Query = {}, key?: string): AsyncGenerator<Item> {
    const { name, items } = this.parts.pageSize
    for (let page = 1; page <= MOST_PAGES; page++) {
      const found = itemsIn<Item>(await this.get(path, { ...query, [name]: items, page }), key)
      if (!found.length) return
      yield* found
    }
    throw this.tooLong(path)
  }

  write<Result>(method: Sent['method'], path: string, body?: object): Promise<Result> {
    return this.json(path, { method, body, isWrite: true })
  }

  /**
   * A GraphQL query. No ETag makes those free, so one with a `stamp` is asked only once: give
   * something that differs whenever the answer could.
   */
  async graphql<Data>(query: string, variables: object, stamp?: string): Promise<Data> {
    const body = { query, variables }
    const key = stamp && digest(JSON.stringify([body, stamp]))
    const known = key && this.cache.get(key)
    if (known) return this.parse(known.text)
    // It is beside a versioned API, or at the root.
    const answer = await this.json<GraphAnswer<Data>>('/../graphql', { method: 'POST', body })
    const data = dataIn(this.parts.label, answer)
    if (key && !answer.errors) this.cache.set(key, { text: JSON.stringify(data), etag: '' })
    return data
  }

  /** The end of a log, without its colours and secrets. */
  tail(path: string): Promise<string> {
    return this.ask(path, {}, async ({ body }) => {
      let end = ''
      // More is kept than is given, so that no cut goes through a secret.
      for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? [])
        end = (end + text).slice(-2 * LOG_CHARS)
      return this.parts.mask(stripVTControlCharacters(end)).slice(-LOG_CHARS).toWellFormed().trim()
    })
  }

  /** A title as it may go out. */
  title(text: string): string {
    return oneLine(this.parts.mask(text), this.parts.limits.titleChars)
  }

  /** A text as it may go out. */
  text(text: string): string {
    return shorten(this.parts.mask(text), this.parts.limits.textChars)
  }

  private async json<Result>(path: string, asking: Asking): Promise<Result> {
    return this.parse(await this.ask(path, asking, (response) => response.text()))
  }

  private async page<Value>(path: string, query: string): Promise<{ value: Value; next?: string }> {
    const key = `${path}?${query}`
    const known = this.cache.get(key)
    const read = async (response: Response): Promise<Page & { etag: string }> => {
      if (response.status === 304 && known) return known
      // Only its query: the token goes to no address that an answer names.
      const [, next] =
        /<[^>?]*\?([^>]*)>; *rel="next"/.exec(response.headers.get('link') ?? '') ?? []
      return { text: await response.text(), next, etag: response.headers.get('etag') ?? '' }
    }
    const page = await this.ask(path, { query, etag: known?.etag }, read)
    const value = this.parse<Value>(page.text)
    if (page.etag) this.cache.set(key, page)
    return { value, next: page.next }
  }

  private ask<Result>(
    path: string,
    asking: Asking,
    read: (response: Response) => Promise<Result>,
  ): Promise<Result> {
    const { label } = this.parts
    return this.turns.run('', async () => {
      try {
        const response = (await this.attempt(path, asking)) ?? (await this.attempt(path, asking))
        if (!response) throw waitError(label, this.blockedUntil)
        return await read(response)
      } catch (error) {
        if (!(error instanceof ForgeError))
          throw new ForgeError('unreachable', `${label} did not answer. ${messageOf(error)}`)
        if (error.reason === 'revoked') this.parts.report?.(error.message)
        throw error
      }
    })
  }

  /** Nothing if a rate limit turns it away. */
  private async attempt(path: string, asking: Asking): Promise<Response | undefined> {
    const { api, label, limits } = this.parts
    if (this.blockedUntil > Date.now() + SHORT_WAIT_MS) return undefined
    const spaced = asking.isWrite ? this.lastWrite + limits.writeEveryMs : 0
    const waitMs = Math.max(this.blockedUntil, spaced) - Date.now()
    if (waitMs > 0) await sleep(waitMs + 1)

    const response = await this.send(path, asking)
    const isGood = response.ok || response.status === 304
    // The host that keeps a log was sent no token, and has no say on it or on its limits.
    if (!isGood && response.url && new URL(response.url).origin !== new URL(api).origin)
      throw new Error(`It led to ${new URL(response.url).host}, which gave ${response.status}.`)
    const words = isGood ? '' : this.parts.mask(await wordsOf(response))
    const limitMs = limitWait(response, words, this.strikes)
    this.strikes = limitMs ? this.strikes + 1 : 0
    this.blockedUntil = Date.now() + (limitMs ?? quotaWait(response) ?? 0)
    if (limitMs) return undefined
    if (!isGood) throw errorOf(label, response.status, words, path)
    this.parts.report?.()
    return response
  }

  private async send(path: string, asking: Asking): Promise<Response> {
    const { method = 'GET', query, body, etag, isWrite } = asking
    const headers = {
      authorization: `Bearer ${await this.parts.token()}`,
      ...(body && { 'content-type': 'application/json' }),
      ...(etag && { 'if-none-match': etag }),
    }
    const url = new URL(this.parts.api + path + (query ? `?${query}` : ''))
    try {
      return await this.parts.send(url.href, {
        method,
        headers,
        body: body && JSON.stringify(body),
        // A redirected POST can turn into a GET, and so seem to have worked.
        redirect: isWrite ? 'manual' : 'follow',
        signal: AbortSignal.timeout(PATIENCE_MS),
      })
    } finally {
      if (isWrite) this.lastWrite = Date.now()
    }
  }

  private parse<Result>(text: string): Result {
    try {
      return JSON.parse(text || 'null') as Result
    } catch {
      const { api, label } = this.parts
      throw new ForgeError('unreachable', `${api} does not answer as ${label} does.`)
    }
  }

  private tooLong(path: string): ForgeError {
    return new ForgeError('refused', `${path} has more than ${MOST_PAGES} pages.`)
  }
}

function encode(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined)
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString()
}

function itemsIn<Item>(page: unknown, key?: string): Item[] {
  return ((key ? (page as Record<string, unknown>)[key] : page) ?? []) as Item[]
}
