import type { People } from '../access/people.ts'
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

const MISSED_TURNS = 5
const TYPING_MS = 4500
const RENDER_EVERY_MS = 250
/** A long answer is rendered less often, so that it takes a tenth of the thread at most. */
const REST_PER_RENDER = 9

export interface DeliveryParts {
  db: Database
  journal: Journal
  chats: Chats
  cards: Cards
  people: People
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

  /** Makes a place show another chat: the turns that it has missed of it, or else the latest. */
  show(place: KnownPlace, chat: string): void {
    const { journal, places } = this.parts
    this.catchUp(place.key)
    this.feeds.delete(place.key)
    places.leave(place.key)
    const turn = journal.latest(chat, 'turn_start')?.seq ?? 1
    const prompt = journal.latest(chat, 'prompt')
    // Starting from a prompt that was sent during a turn would show the tail of that turn.
    const latest = Math.min(turn, prompt?.turn === null ? prompt.seq : turn) - 1
    const earliest = journal.latest(chat, 'turn_end', MISSED_TURNS)?.seq ?? 0
    const left = places.bookmark(place.key, chat) ?? latest
    places.move(place.key, chat, Math.min(latest, Math.max(left, earliest)))
    this.catchUp(place.key)
    this.postCards(place, chat)
  }

  /** Posts a chat's open cards anew. Earlier copies may have been deleted, or be far up. */
  postCards(place: KnownPlace, chat: string): void {
    const { cards, outbox } = this.parts
    for (const card of cards.open(chat)) {
      const copy = outbox.copiesOf(subjectOf(card.id)).length
      outbox.put(place, subjectOf(card.id) + copy, cardContent(shown(card)))
    }
  }

  /** Someone has written here, so a card that was refused, as by a blocked bot, may now arrive. */
  heardFrom(place: KnownPlace): void {
    this.parts.outbox.retryCards(place)
  }

  /** The id of the card that a message shows, if it shows one. */
  cardAt(place: KnownPlace, message: MessageId): string | undefined {
    return /^card:(\w+)/.exec(this.parts.outbox.subjectOf(place, message) ?? '')?.[1]
  }

  hasCard(place: KnownPlace, card: string): boolean {
    return this.parts.outbox.copiesOf(subjectOf(card)).some((copy) => copy.place === place.key)
  }

  private showCard(card: Card): void {
    const { chats, places, outbox } = this.parts
    const { origin, title } = chats.get(card.chat)
    const subject = subjectOf(card.id)
    let copies = outbox.copiesOf(subject)
    if (card.state === 'open') {
      const showing = places.showing(card.chat).map(({ key }) => key)
      // A chat that was left while it worked would otherwise wait where nobody looks.
      const keys = showing.length || !origin ? showing : [origin]
      copies = keys
        .filter((key) => this.mayShow(places.get(key)))
        .map((place) => ({ place, subject }))
    }
    for (const copy of copies) {
      const place = places.get(copy.place)
      // What the agent said before it asked goes out first.
      this.catchUp(place.key)
      const elsewhere = place.chat === card.chat ? undefined : (title ?? card.chat)
      outbox.put(place, copy.subject, cardContent(card, elsewhere))
    }
  }

  /** Not to someone who has been taken off the lists. */
  private mayShow({ person }: KnownPlace): boolean {
    return person === null || this.parts.people.identify({ id: person, name: '' }) !== undefined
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
    if (!this.mayShow(place)) {
      this.feeds.delete(key)
      return this.parts.places.move(key, null, 0)
    }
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
      ?.activity?.(place, 'working')
      .catch(() => undefined)
  }
}

/** How the subject of each copy of a card begins. */
function subjectOf(card: string): string {
  return `card:${card}#`
}
