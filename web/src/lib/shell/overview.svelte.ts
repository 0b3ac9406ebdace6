import { createContext } from 'svelte'
import { api, type Status } from '../api.ts'
import type { ChatSummary, WaitingCard } from '../gateway.ts'
import { Loaded } from '../loaded.svelte.ts'
import { Stream } from '../stream.svelte.ts'

const [PAGE, LARGEST_PAGE] = [50, 1000]

/** The chats of every channel, kept live, and how the gateway stands. */
export class Overview {
  /** The most recently active first. Unknown until the first page has come. */
  chats = $state.raw<ChatSummary[]>()
  more = $state(false)
  status = $state.raw<Status>()
  /** The open cards of every chat, the oldest first. */
  readonly cards = new Loaded<WaitingCard[]>()
  /** What the socket has said since it opened. No page that was under way may undo that. */
  private news = new Map<string, ChatSummary>()

  readonly stream = new Stream<ChatSummary>({
    path: () => api.me().then(() => '/api/events'),
    // The socket has no cursor, so what it missed is read again.
    opened: async () => {
      this.news = new Map()
      void this.readStatus()
      void this.readCards()
      const limit = Math.min(Math.max(this.chats?.length ?? 0, PAGE), LARGEST_PAGE)
      const { chats, more } = await api.chats(limit)
      this.show(chats)
      this.more = more
    },
    receive: (chat) => {
      const before = this.news.get(chat.id) ?? this.chats?.find(({ id }) => id === chat.id)
      // A chat changes whenever one of its cards does. One that is not listed may have had some.
      if (!before || [before.state, chat.state].includes('needs_you')) void this.readCards()
      this.news.set(chat.id, chat)
      if (this.chats) this.show(this.chats)
    },
  })

  async showMore(): Promise<void> {
    const { chats, more } = await api.chats(PAGE, this.chats?.at(-1)?.id)
    this.show([...(this.chats ?? []), ...chats])
    this.more = more
  }

  readCards(): Promise<void> {
    return this.cards.load(async () => (await api.cards()).cards)
  }

  private show(chats: ChatSummary[]): void {
    const byId = new Map([...chats.map((chat) => [chat.id, chat] as const), ...this.news])
    // The gateway's order, or paging would skip chats.
    this.chats = [...byId.values()].sort(
      (a, b) => b.activeAt - a.activeAt || (a.id < b.id ? 1 : -1),
    )
  }

  /** Checking the agent can be slow, so nothing waits for this. The stream reports an outage. */
  async readStatus(): Promise<void> {
    this.status = await api.status().catch(() => this.status)
  }
}

export const [getOverview, setOverview] = createContext<Overview>()
