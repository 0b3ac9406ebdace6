import { untrack } from 'svelte'
import { SvelteMap } from 'svelte/reactivity'
import { Action } from '../action.svelte.ts'
import { api, chatPath } from '../api.ts'
import { isStatus } from '../request.ts'
import {
  applyEvent,
  joined,
  type ChatSummary,
  type Item,
  type JournalEvent,
  type Transcript,
} from '../gateway.ts'
import { reader } from '../markdown/reader.svelte.ts'
import type { Overview } from '../shell/overview.svelte.ts'
import { Stream } from '../stream.svelte.ts'

/** How many turns are asked for: to open a chat, to scroll back, and to reach far back. */
const [FIRST_TURNS, NEXT_TURNS, FAR_TURNS] = [10, 30, 200]

/** An agent can send a thousand words a second, each of which would wake the page. */
const EVERY_MS = 80

/** The chat is drawn first: a starting agent would compete for the gateway's processor. */
const WARM_MS = 300

/** One chat: its last turns, then its journal by cursor, folded in a burst at a time. */
export class Feed {
  transcript = $state<Transcript>()
  /** The items before the transcript's, as far as they have been read. */
  earlier = $state.raw<Item[]>([])
  /** The event at which the unread part of the chat ends. Zero once there is none. */
  unreadUpTo = $state(0)
  /** The `seq` of each card that waits for an answer, by its id. */
  readonly openCards = new SvelteMap<string, number>()
  readonly waking = new Action()

  private summary = $state.raw<ChatSummary>()
  private notFound = $state(false)
  private reading?: Promise<void>
  private cursor = 0
  private unapplied: JournalEvent[] = []
  private metAgent?: string

  readonly items = $derived.by(() => {
    const items = this.transcript?.items ?? []
    return this.earlier.length ? joined(this.earlier, items) : items
  })
  readonly chat = $derived.by(() => this.overview.find(this.id) ?? this.summary)
  readonly missing = $derived(this.notFound || this.chat?.state === 'deleted')
  /** Whether there is anything to stop. */
  readonly busy = $derived.by(() => {
    const { turn, waiting = [], items = [] } = this.transcript ?? {}
    const shell = items.findLast((item) => item.type === 'shell')
    return turn !== undefined || waiting.length > 0 || shell?.tool.status === 'in_progress'
  })

  readonly stream = new Stream<JournalEvent>({
    path: async () => {
      await this.open().catch((error: unknown) => {
        this.notFound = isStatus(error, 404)
        throw error
      })
      return `${chatPath(this.id)}/events?after=${this.cursor}&every=${EVERY_MS}`
    },
    receive: (event) => {
      this.cursor = event.seq
      // Asking for a frame would cost one even when nothing is drawn, as while a text rests.
      if (this.unapplied.push(event) === 1) setTimeout(() => this.apply())
    },
  })

  constructor(
    readonly id: string,
    private readonly overview: Overview,
    private readonly notice: (event: JournalEvent) => void,
  ) {}

  /** Reads some earlier turns. With an event's number, all turns back to that one. */
  async readEarlier(backTo?: number): Promise<void> {
    const read = async (turns: number): Promise<void> => {
      const { after, transcript } = await api.page(this.id, turns, this.unreadUpTo)
      this.earlier = joined(transcript.items, this.earlier)
      this.unreadUpTo = after
    }
    while (this.unreadUpTo > 0 && this.unreadUpTo >= (backTo ?? 0)) {
      this.reading ??= read(backTo === undefined ? NEXT_TURNS : FAR_TURNS).finally(
        () => (this.reading = undefined),
      )
      await this.reading
      if (backTo === undefined) return
    }
  }

  /** An agent says what it offers only once it runs. */
  meetAgent(): void {
    untrack(() => {
      const { options = [], commands = [] } = this.transcript ?? {}
      const agent = this.chat?.agent
      if (options.length || commands.length || this.metAgent === agent) return
      void this.waking.run(() => api.wake(this.id).then(() => (this.metAgent = agent)))
    })
  }

  /** Someone may be about to write, and a dormant agent takes seconds to resume. */
  warm(): void {
    // Only a courtesy: if it fails, the message wakes the agent.
    if (this.items.length && !document.hidden) api.warm(this.id).catch(() => undefined)
  }

  private async open(): Promise<void> {
    const summary = api.chat(this.id).then((chat) => void (this.summary = chat))
    if (this.transcript) return summary
    const first = api.page(this.id, FIRST_TURNS).then(({ after, transcript }) => {
      // An attempt that was given up may have got here first.
      if (this.transcript) return
      for (const item of transcript.items) this.noteCard(item)
      // On its way while the rest is drawn.
      if (transcript.items.length) void reader.load()
      this.cursor = transcript.seq
      this.unreadUpTo = after
      this.transcript = transcript
      setTimeout(() => this.warm(), WARM_MS)
    })
    await Promise.all([summary, first])
  }

  private apply(): void {
    for (const event of this.unapplied.splice(0)) {
      this.noteCard(this.transcript && applyEvent(this.transcript, event))
      this.notice(event)
    }
  }

  private noteCard(item: Item | undefined): void {
    if (item?.type !== 'card') return
    if (item.card.state === 'open') this.openCards.set(item.card.id, item.seq)
    else this.openCards.delete(item.card.id)
  }
}
