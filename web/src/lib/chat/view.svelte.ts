import { tick } from 'svelte'
import { Action } from '../action.svelte.ts'
import type { Feed } from './feed.svelte.ts'
import { Scroll } from './scroll.svelte.ts'

/** In items: what is drawn at first and at each step, and the most that a live chat piles up. */
const [FIRST, STEP, MOST] = [12, 8, 240]

/** The stretch of a chat that is drawn. It slides as the reader scrolls, so length costs nothing. */
export class View {
  readonly scroll = new Scroll(() => !this.hasLater)
  readonly reading = new Action()
  /** The item that was last gone to. */
  marked = $state<number>()
  /** Counted from the transcript's first item, so that reading earlier ones moves neither. */
  private from = $state(0)
  private to = $state(Infinity)

  readonly items = $derived.by(() => {
    const { items, earlier } = this.feed
    return items.slice(this.from + earlier.length, this.to + earlier.length)
  })
  readonly hasEarlier = $derived.by(() => this.from > this.first || this.feed.unreadUpTo > 0)
  readonly hasLater = $derived.by(() => this.to < this.end)

  constructor(private readonly feed: Feed) {}

  /** Changes whenever the stretch is moved. */
  get place(): string {
    return `${this.from}:${this.to}:${this.feed.unreadUpTo}`
  }

  /** Call it before new items are drawn. A page that stays open all night must not grow for ever. */
  trim(isNew: boolean): void {
    if (!isNew && (this.to < Infinity || this.end - this.from <= MOST)) return
    if (!this.scroll.following) return void (this.to = this.from + MOST)
    this.from = Math.max(0, this.end - FIRST)
    // Otherwise the shrinking would be taken for the reader's scrolling up.
    void tick().then(() => this.scroll.toEnd())
  }

  showEarlier(): Promise<void> {
    return this.reading.run(async () => {
      if (this.from <= this.first) await this.feed.readEarlier()
      const { below } = this.scroll.farRows()
      this.scroll.keepPlace(() => {
        this.from = Math.max(this.first, this.from - STEP)
        if (below) this.to = Math.min(this.to, this.end) - below
      })
      // Ahead of need, so that scrolling does not wait for the network.
      if (this.from - this.first < 6 * STEP) this.feed.readEarlier().catch(() => undefined)
    })
  }

  showLater(): void {
    const { above } = this.scroll.farRows()
    this.scroll.keepPlace(() => {
      this.from += above
      this.to = this.to + STEP < this.end ? this.to + STEP : Infinity
    })
  }

  toEnd(): void {
    if (this.hasLater) this.from = Math.max(0, this.end - FIRST)
    this.to = Infinity
    this.marked = undefined
    this.scroll.toEnd()
  }

  /** Draws an item, wherever in the chat it is, and returns its element. */
  async goTo(seq: number): Promise<HTMLElement | undefined> {
    const { feed } = this
    const isRead = feed.items.some((item) => item.seq === seq)
    if (!isRead) await feed.readEarlier(seq)
    const position = feed.items.findIndex((item) => item.seq === seq)
    if (position < 0) return undefined
    const at = position + this.first
    this.scroll.following = false
    this.marked = seq
    if (at < this.from || at >= this.to) {
      this.from = Math.max(this.first, at - STEP)
      this.to = at + STEP < this.end ? at + STEP : Infinity
    }
    await tick()
    // What a subagent said may be folded away within an earlier row.
    const rows = this.scroll.rows()
    const row =
      rows.find(({ dataset }) => Number(dataset.seq) === seq) ??
      rows.findLast(({ dataset }) => Number(dataset.seq) < seq)
    row?.scrollIntoView({ block: row.offsetHeight > innerHeight / 2 ? 'start' : 'center' })
    return row
  }

  private get first(): number {
    return -this.feed.earlier.length
  }

  private get end(): number {
    return this.feed.items.length + this.first
  }
}
