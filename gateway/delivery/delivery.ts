import { shown, type Cards } from '../cards/cards.ts'
import type { Chats } from '../chat/chats.ts'
import type { Card } from '../chat/events.ts'
import type { Journal } from '../chat/journal.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Database } from '../store/database.ts'
import type { Channel, MessageId } from './contract.ts'
import { Feed } from './feed.ts'
import type { Outbox } from './outbox.ts'
import type { KnownPlace, Places } from './places.ts'
import { plain } from './rich-text.ts'
import { cardContent } from './views.ts'

const TYPING_MS = 4500
const RENDER_EVERY_MS = 250
/** A long answer is rendered less often, so that it takes a tenth of the thread at most. */
const REST_PER_RENDER = 9

export interface DeliveryParts {
  db: Database
  journal: Journal
  chats: Chats
  cards: Cards
  places: Places
  outbox: Outbox
  channels: Registry<Channel>
}

/** Keeps each place showing its chat, and every copy of a card showing that card as it stands. */
export class Delivery {
  private readonly feeds = new Map<string, Feed>()
  private readonly pauses = new Map<string, NodeJS.Timeout>()
  private typing?: NodeJS.Timeout
  private stopped = false

  constructor(private readonly parts: DeliveryParts) {}

  start(): void {
    const { journal, cards, places } = this.parts
    journal.on('grown', (chat) => places.showing(chat).forEach((place) => this.refresh(place)))
    cards.on('change', (card) => this.showCard(card))
    for (const place of places.behind()) this.catchUp(place.key)
    this.typing = setInterval(() => this.feeds.forEach((feed) => this.showTyping(feed)), TYPING_MS)
  }

  stop(): void {
    this.stopped = true
    clearInterval(this.typing)
    this.pauses.forEach((timer) => clearTimeout(timer))
  }

  /** Words for this place alone. The same subject is said only once. */
  tell(place: KnownPlace, subject: string, text: string): void {
    this.catchUp(place.key)
    this.parts.outbox.put(place, subject, { ...plain(text), notify: true, offersCommands: true })
  }

  /** Makes a place show another chat, from that chat's latest turn on. */
  show(place: KnownPlace, chat: string): void {
    const { journal, cards, places, outbox } = this.parts
    this.catchUp(place.key)
    this.feeds.delete(place.key)
    const turn = journal.latest(chat, 'turn_start')?.seq ?? 1
    const prompt = journal.latest(chat, 'prompt')
    // Starting from a prompt that was sent during a turn would show the tail of that turn.
    places.move(place.key, chat, Math.min(turn, prompt?.turn === null ? prompt.seq : turn) - 1)
    this.catchUp(place.key)
    for (const card of cards.open(chat))
      outbox.put(place, subjectOf(card.id), cardContent(shown(card)))
  }

  /** The id of the card that a message shows, if it shows one. */
  cardAt(place: KnownPlace, message: MessageId): string | undefined {
    return /^card:(.*)/.exec(this.parts.outbox.subjectOf(place, message) ?? '')?.[1]
  }

  hasCard(place: KnownPlace, card: string): boolean {
    return this.parts.outbox.placesWith(subjectOf(card)).includes(place.key)
  }

  private showCard(card: Card): void {
    const { chats, places, outbox } = this.parts
    const { origin, title } = chats.get(card.chat)
    const keys = new Set(outbox.placesWith(subjectOf(card.id)))
    if (card.state === 'open') {
      for (const place of places.showing(card.chat)) keys.add(place.key)
      // A chat that was left while it worked would otherwise wait where nobody looks.
      if (!keys.size && origin) keys.add(origin)
    }
    for (const place of [...keys].map((key) => places.get(key))) {
      // What the agent said before it asked goes out first.
      this.catchUp(place.key)
      const elsewhere = place.chat === card.chat ? undefined : (title ?? card.chat)
      outbox.put(place, subjectOf(card.id), cardContent(card, elsewhere))
    }
  }

  /** At once if the place is quiet. While it is being sent to, rendering more often gains nothing. */
  private refresh(place: KnownPlace): void {
    if (this.stopped || this.pauses.has(place.key)) return
    const { channels, outbox } = this.parts
    const pauseMs = (this.feeds.get(place.key)?.renderMs ?? 0) * REST_PER_RENDER
    const quiet = channels.get(place.channel) && !outbox.isBusy(place)
    if (quiet && pauseMs < RENDER_EVERY_MS) return this.catchUp(place.key)
    const resume = (): void => {
      this.pauses.delete(place.key)
      this.catchUp(place.key)
    }
    this.pauses.set(place.key, setTimeout(resume, Math.max(pauseMs, RENDER_EVERY_MS)))
  }

  private catchUp(key: string): void {
    const place = this.parts.places.get(key)
    if (!place.chat) return
    const feed = this.feeds.get(key) ?? new Feed(place, place.chat, this.parts)
    const [wasWorking, began] = [feed.working, performance.now()]
    const atRest = this.parts.db.transaction(() => feed.catchUp())
    feed.renderMs = performance.now() - began
    if (!wasWorking) this.showTyping(feed)
    if (atRest) this.feeds.delete(key)
    else this.feeds.set(key, feed)
  }

  private showTyping({ place, working }: Feed): void {
    if (!working || this.parts.outbox.isBusy(place)) return
    // Only a courtesy, so a failure is of no account.
    this.parts.channels
      .get(place.channel)
      ?.typing?.(place)
      .catch(() => undefined)
  }
}

function subjectOf(card: string): string {
  return `card:${card}`
}
