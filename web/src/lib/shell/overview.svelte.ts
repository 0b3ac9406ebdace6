import { createContext } from 'svelte'
import { SvelteMap } from 'svelte/reactivity'
import { api, type Status } from '../api.ts'
import type { ChatSummary, WaitingCard } from '../gateway.ts'
import { Loaded } from '../loaded.svelte.ts'
import { Stream } from '../stream.svelte.ts'

const [PAGE, LARGEST_PAGE] = [50, 1000]

/** The chats of every channel, kept live, and how the gateway stands. */
export class Overview {
  /** The pinned first, then the most recently active. Unknown until the first page has come. */
  chats = $state.raw<ChatSummary[]>()
  more = $state(false)
  /** Whether the list shows the archived chats, in place of the others. */
  archived = $state(false)
  status = $state.raw<Status>()
  /** The open cards of every chat, the oldest first. */
  readonly cards = new Loaded<WaitingCard[]>()
  /** What the socket has said since it opened. No page that was under way may undo that. */
  private readonly news = new SvelteMap<string, ChatSummary>()
  /** Where the next page begins. The list may end with an older chat that the socket told of. */
  private last?: string

  readonly stream = new Stream<ChatSummary>({
    path: () => api.me().then(() => '/api/events'),
    // The socket has no cursor, so what it missed is read again.
    opened: async () => {
      this.news.clear()
      void this.readStatus()
      void this.readCards()
      await this.read(
        this.archived,
        Math.min(Math.max(this.chats?.length ?? 0, PAGE), LARGEST_PAGE),
      )
    },
    receive: (chat) => {
      const before = this.find(chat.id)
      // A chat changes whenever one of its cards does. One that is not listed may have had some.
      if (!before || [before.state, chat.state].includes('needs_you')) void this.readCards()
      this.news.set(chat.id, chat)
      if (this.chats) this.show(this.chats)
    },
  })

  find(id: string): ChatSummary | undefined {
    return this.news.get(id) ?? this.chats?.find((chat) => chat.id === id)
  }

  async read(archived: boolean, limit = PAGE): Promise<void> {
    const { chats, more } = await api.chats(limit, archived)
    this.archived = archived
    this.more = more
    this.last = chats.at(-1)?.id
    this.show(chats)
  }

  async showMore(): Promise<void> {
    const { chats, more } = await api.chats(PAGE, this.archived, this.last)
    this.last = chats.at(-1)?.id
    this.show([...(this.chats ?? []), ...chats])
    this.more = more
  }

  readCards(): Promise<void> {
    return this.cards.load(async () => (await api.cards()).cards)
  }

  private show(chats: ChatSummary[]): void {
    const byId = new Map([...chats.map((chat) => [chat.id, chat] as const), ...this.news])
    this.chats = [...byId.values()]
      .filter(({ state, archived }) => state !== 'deleted' && archived === this.archived)
      .sort(
        (a, b) =>
          Number(b.pinned) - Number(a.pinned) || b.activeAt - a.activeAt || (a.id < b.id ? 1 : -1),
      )
  }

  /** Checking the agent can be slow, so nothing waits for this. The stream reports an outage. */
  async readStatus(): Promise<void> {
    this.status = await api.status().catch(() => this.status)
  }
}

export const [getOverview, setOverview] = createContext<Overview>()
