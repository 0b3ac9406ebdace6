import type { Cards } from '../cards/cards.ts'
import { AGENT, type JournalEvent, type Pick } from '../chat/events.ts'
import type { Journal } from '../chat/journal.ts'
import type { Pickers } from '../chat/pickers.ts'
import { applyEvent, emptyTranscript, type Item, type ItemOf } from '../chat/transcript.ts'
import type { Places } from './places.ts'
import { hasRun, statusOf, tally } from './progress.ts'
import { plain } from './rich-text.ts'
import { Stretch, type Stage } from './stretch.ts'
import {
  diffContent,
  echoContent,
  itemContent,
  promptContent,
  receiptContent,
  widgetContent,
  type Content,
} from './views.ts'

/** An agent may also speak outside a turn, and then only its silence says that it has finished. */
const QUIET_MS = 2000

export interface FeedParts {
  journal: Journal
  cards: Cards
  places: Places
  pickers: Pickers
  /** Where a file that was sent is kept. */
  spooled(id: string): string
  /** The web app's address. */
  url(): string
}

/**
 * Follows one chat's journal for one place, from the last moment at which the chat was at rest.
 * After a crash it reads from there again; the outbox knows which of those messages went out.
 */
export class Feed {
  /** How long it last took to catch up. */
  renderMs = 0
  private readonly transcript = emptyTranscript()
  private stretch?: Stretch
  private heardAt = 0
  private asker?: string

  constructor(
    readonly stage: Stage,
    private readonly parts: FeedParts,
  ) {}

  get activity(): 'working' | 'waiting' | 'idle' {
    const { turn, waiting } = this.transcript
    // The card that holds a message back may be older than this feed.
    const isHeld = !turn && waiting.length && this.parts.cards.open(this.stage.chat).length
    if (this.asking || isHeld) return 'waiting'
    return turn || waiting.length ? 'working' : 'idle'
  }

  /** Brings the outbox up to date. Returns whether the chat is at rest, and this feed is done. */
  catchUp(): boolean {
    const { transcript } = this
    const { place, chat } = this.stage
    const after = Math.max(transcript.seq, place.cursor)
    for (const event of this.parts.journal.read(chat, after))
      this.take(event, applyEvent(transcript, event))
    // One that was sent while the agent woke is news only once another's turn has begun.
    for (const prompt of transcript.waiting) this.showPrompt(prompt)

    if (this.stretch?.turn === null && Date.now() - this.heardAt > QUIET_MS) this.close(true)
    if (this.stretch && this.stretch.turn !== null && !this.asking) {
      this.stretch.show(this.itemsOf(this.stretch.turn), transcript.turn?.startedAt ?? this.heardAt)
    }
    if (transcript.turn || transcript.waiting.length || this.stretch) return false
    this.parts.places.move(place.key, chat, Math.max(after, transcript.seq))
    return true
  }

  /** The place turns to another chat, so its status must not say for ever that the agent is at work. */
  leave(): void {
    const { outbox, place } = this.stage
    if (!this.stretch || !outbox.dropUnsent(place, this.stretch.statusSubject)) return
    const status = statusOf(this.itemsOf(this.stretch.turn), 'No longer shown here')
    outbox.put(place, this.stretch.statusSubject, status)
  }

  private get asking(): boolean {
    return this.transcript.items.some(
      (item) =>
        item.type === 'card' &&
        item.card.state === 'open' &&
        item.turn === (this.transcript.turn?.number ?? null),
    )
  }

  private take(event: JournalEvent, item: Item | undefined): void {
    if (event.type === 'turn_start') {
      this.close(true)
      const prefix = `${this.stage.place.channel}:`
      this.asker = event.author.id.startsWith(prefix)
        ? event.author.id.slice(prefix.length)
        : undefined
      this.open(event)
    } else if (event.type === 'text') {
      if (item && !event.parent) this.open(event).addWords(item, event.text)
    } else if (item?.type === 'tool' || item?.type === 'plan') {
      this.open(event).addWork(item)
    } else if (event.type === 'card') {
      if (event.card.state === 'open' && event.author.id === AGENT.id) this.pause(event.turn)
      else if (this.transcript.turn) this.open(event)
    } else if (item?.type === 'turn_end') {
      this.finish(this.open(event), item)
    } else if (item?.type === 'prompt') {
      if (item.state !== 'queued' && item.state !== 'steering') this.showPrompt(item)
    } else if (item?.type === 'file') {
      this.sendFile(item)
    } else if (item?.type === 'widget') {
      const page = `${this.parts.url()}/chats/${this.stage.chat}`
      this.put(`item:${item.seq}`, widgetContent(item, page))
    } else if (item?.type === 'receipt') {
      this.offer(`receipt:${item.receipt.turn}`, receiptContent(item.receipt), item.receipt.picks)
    } else if (item?.type === 'undo') {
      this.offer(`item:${item.seq}`, plain(item.text), item.picks)
    } else if (item?.type === 'diff') {
      this.sendDiff(item)
    } else if (item) {
      this.put(`item:${item.seq}`, itemContent(item))
    }
  }

  private open(event: JournalEvent): Stretch {
    this.heardAt = event.at
    return (this.stretch ??= new Stretch(this.stage, event, this.asker))
  }

  private close(notify: boolean, footer?: string): boolean {
    const { stretch } = this
    this.stretch = undefined
    return stretch?.close(this.itemsOf(stretch.turn), notify, footer) ?? false
  }

  /** What was said goes out ahead of the card, which it explains. */
  private pause(turn: number | null): void {
    const { outbox, place } = this.stage
    const subject = this.stretch?.statusSubject
    this.close(false)
    if (subject && outbox.dropUnsent(place, subject)) {
      outbox.put(place, subject, {
        ...statusOf(this.itemsOf(turn), 'Waiting for an answer'),
        soft: true,
      })
    }
  }

  private finish({ statusSubject }: Stretch, end: ItemOf<'turn_end'>): void {
    const { outbox, place } = this.stage
    const items = this.itemsOf(end.turn)
    const hasStatus = outbox.dropUnsent(place, statusSubject)
    const footer = !hasStatus && hasRun(items) ? tally(items) : ''
    const told = this.close(end.outcome === 'done', footer)
    const words = footer ? `Done. ${footer}` : 'The agent has finished, with nothing more to say.'
    const silent = end.outcome === 'done' && !told ? { ...plain(words), notify: true } : undefined
    this.put(`item:${end.seq}`, itemContent(end) ?? silent)
    // Not soft, or a busy room would go on saying that the agent is at work.
    if (hasStatus) outbox.put(place, statusSubject, statusOf(items, tally(items)))
  }

  private sendFile({ seq, name, bytes, spool }: ItemOf<'file'>): void {
    const { outbox, place, chat } = this.stage
    if (spool && bytes <= (this.stage.channel()?.files?.maxBytes.upload ?? Infinity)) {
      outbox.putFile(place, `${chat}:item:${seq}`, { name, path: this.parts.spooled(spool) })
    } else {
      this.put(`item:${seq}`, plain(`${name} cannot be sent here. It is in the web app: see /web.`))
    }
  }

  private sendDiff(item: ItemOf<'diff'>): void {
    const { outbox, place, chat } = this.stage
    const { content, file } = diffContent(item, !!this.stage.channel()?.files)
    this.put(`item:${item.seq}`, content)
    if (file)
      outbox.putFile(place, `${chat}:diff:${item.seq}`, {
        name: 'changes.diff',
        text: outbox.mask(file),
      })
  }

  private offer(subject: string, { text, spans }: Content, picks: Pick[]): void {
    const { place, chat } = this.stage
    this.put(subject, {
      text,
      spans,
      buttons: this.parts.pickers.offer(place, chat, picks, subject),
    })
  }

  private showPrompt(prompt: ItemOf<'prompt'>): void {
    const { outbox, place, chat } = this.stage
    const subject = `item:${prompt.seq}`
    if (prompt.place !== place.key) {
      const read = prompt.state === 'started' || prompt.state === 'joined'
      if (read && !this.cameOfCard(prompt)) this.put(subject, echoContent(prompt))
      return
    }
    const delayed = prompt.state === 'queued' ? !!this.transcript.turn : prompt.state !== 'started'
    // The pieces of an album or a long paste are one message to their sender.
    if ((delayed && !prompt.joins) || outbox.has(place, `${chat}:${subject}`))
      this.put(subject, promptContent(prompt))
  }

  /** Such as the reason for a Deny that was given in this app. The card's verdict has said it. */
  private cameOfCard({ place, author }: ItemOf<'prompt'>): boolean {
    if (place || !author.id.startsWith(`${this.stage.place.channel}:`)) return false
    return this.transcript.items.some(
      (item) => item.type === 'card' && item.card.answer?.by.id === author.id,
    )
  }

  private itemsOf(turn: number | null): Item[] {
    return this.transcript.items.filter((item) => item.turn === turn)
  }

  private put(subject: string, content: Content | undefined): void {
    const { outbox, place, chat } = this.stage
    if (content) outbox.put(place, `${chat}:${subject}`, content)
  }
}
