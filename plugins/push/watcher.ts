import { messageOf, type Host, type JournalEvent, type WaitingCard } from '../../gateway/api.ts'
import type { Looks } from './looks.ts'
import type { Sender } from './sender.ts'
import type { Store } from './store.ts'
import { bodyOf, titleOf, type News } from './words.ts'

/** Time for what follows at once: a turn's receipt, the next turn, more cards, a page's reload. */
const SETTLE_MS = 1500
/** A check that is run by hand changes no summary, so the latest chats are followed from the start. */
const RECENT_CHATS = 50

interface Followed {
  news: News
  stop: AbortController
  timer?: NodeJS.Timeout
}

/** Follows the chats, and gives each one notice once it has come to rest. */
export class Watcher {
  private readonly followed = new Map<string, Followed>()
  private started = false

  constructor(
    private readonly host: Host,
    private readonly store: Store,
    private readonly looks: Looks,
    private readonly sender: Sender,
  ) {}

  /** Nothing is followed until a device has subscribed. */
  start(): void {
    void this.attempt(async () => {
      if (this.started || !this.store.subscribers().length) return
      this.started = true
      const { chats, cards, signal } = this.host
      for (const { id } of chats.list({ limit: RECENT_CHATS })) this.follow(id)
      for (const { chat } of cards.waiting()) this.changed(chat)
      // A card that someone has looked at and left still gets its notice.
      this.looks.on('change', (chat) => void this.attempt(() => this.changed(chat)))
      for await (const page of chats.watch(signal)) for (const { id } of page) this.changed(id)
    })
  }

  private changed(chat: string): void {
    const state = this.host.chats.find(chat)?.state
    if (!state) return this.forget(chat)
    const followed = this.follow(chat)
    if (state === 'needs_you') this.settle(chat, followed)
  }

  private follow(chat: string): Followed {
    return this.followed.getOrInsertComputed(chat, () => {
      const followed = { news: {}, stop: new AbortController() }
      void this.attempt(() => this.read(chat, followed))
      return followed
    })
  }

  private forget(chat: string): void {
    this.followed.get(chat)?.stop.abort()
    this.followed.delete(chat)
    this.store.tell(chat, [])
  }

  private async read(chat: string, followed: Followed): Promise<void> {
    const { chats } = this.host
    const since = Date.now()
    for await (const page of chats.follow(chat, chats.get(chat).seq, followed.stop.signal)) {
      // A fork's journal begins with old events.
      for (const event of page) {
        const news = event.at >= since && newsAfter(event, followed.news)
        if (!news) continue
        followed.news = this.looks.has(chat) ? {} : news
        this.settle(chat, followed)
      }
    }
  }

  private settle(chat: string, followed: Followed): void {
    clearTimeout(followed.timer)
    const announce = (): Promise<void> => this.announce(chat, followed)
    followed.timer = setTimeout(() => void this.attempt(announce), SETTLE_MS).unref()
  }

  private async announce(chat: string, followed: Followed): Promise<void> {
    const { news } = followed
    followed.news = {}
    const summary = this.host.chats.find(chat)
    // A chat that works on, through its queue or towards a goal, has not finished.
    if (!summary || summary.state === 'working' || this.looks.has(chat)) return
    const open = this.cardsOf(chat)
    const [untold] = this.store.tell(
      chat,
      open.map(({ id }) => id),
    )
    const card = open.find(({ id }) => id === untold)?.kind
    const isTrue = (): boolean =>
      !this.looks.has(chat) && this.host.chats.find(chat)?.state === summary.state
    const title = titleOf(summary.title && this.host.mask(summary.title))
    await Promise.all(
      this.store.subscribers().map(async ({ device, wishes }) => {
        const body = bodyOf({ ...news, card }, wishes)
        if (body) await this.sender.deliver(device, { title, body, path: `/chats/${chat}` }, isTrue)
      }),
    )
  }

  private cardsOf(chat: string): WaitingCard[] {
    return this.host.cards.waiting().filter((card) => card.chat === chat)
  }

  /** No failure of a notice may reach the gateway. */
  private async attempt(work: () => void | Promise<void>): Promise<void> {
    const { signal } = this.host
    try {
      if (!signal.aborted) await work()
    } catch (error) {
      if (!signal.aborted) this.host.report(`A notice was not sent. ${messageOf(error)}`)
    }
  }
}

/** Nothing, if the event makes no difference. Cards are read as they stand when the chat rests. */
function newsAfter(event: JournalEvent, news: News): News | undefined {
  if (event.type === 'receipt') return { ...news, check: event.receipt.check?.state }
  if (event.type === 'notice' && event.checks) return { ...news, check: event.checks }
  if (event.type !== 'turn_end') return undefined
  const { outcome } = event
  return outcome === 'done' || outcome === 'failed' ? { turn: outcome } : {}
}
