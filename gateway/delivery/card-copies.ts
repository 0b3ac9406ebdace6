import { shown } from '../cards/reveal.ts'
import type { Chats } from '../chat/chats.ts'
import type { Card } from '../chat/events.ts'
import type { MessageId } from './contract.ts'
import type { Outbox } from './outbox.ts'
import type { KnownPlace, Places } from './places.ts'
import { cardContent } from './views.ts'

export interface CopyParts {
  chats: Chats
  places: Places
  outbox: Outbox
}

/** The messages that show each card, wherever they are. */
export class CardCopies {
  constructor(private readonly parts: CopyParts) {}

  /** Posts a new card, or changes every copy of a known one. `prepare` may keep it from a place. */
  show(card: Card, prepare: (place: KnownPlace) => boolean): void {
    const { chats, places, outbox } = this.parts
    const { origin } = chats.get(card.chat)
    const subject = subjectOf(card.id)
    const showing = places.showing(card.chat).map(({ key }) => key)
    // A chat that was left while it worked would otherwise wait where nobody looks.
    const first = (showing.length || !origin ? showing : [origin]).map((place) => ({
      place,
      subject,
    }))
    const copies = outbox.copiesOf(subject)
    for (const copy of card.state === 'open' && !copies.length ? first : copies) {
      const place = places.get(copy.place)
      if (prepare(place) || card.state !== 'open') this.put(place, copy.subject, card)
    }
  }

  /** Posts open cards anew. Earlier copies may have been deleted, or be far up. */
  repeat(place: KnownPlace, cards: Card[]): void {
    for (const card of cards) {
      this.put(place, subjectOf(card.id) + this.placesOf(card.id).length, shown(card))
    }
  }

  /** Where each copy of a card is. */
  placesOf(card: string): KnownPlace[] {
    const { outbox, places } = this.parts
    return outbox.copiesOf(subjectOf(card)).map((copy) => places.get(copy.place))
  }

  /** The id of the card that a message shows, if it shows one. */
  at(place: KnownPlace, message: MessageId): string | undefined {
    return /^card:(\w+)/.exec(this.parts.outbox.subjectOf(place, message) ?? '')?.[1]
  }

  /** The id of the card whose message a thread began under, as a reminder's does in some apps. */
  heading({ channel, room, thread, private: isPrivate }: KnownPlace): string | undefined {
    if (!thread || !isPrivate) return undefined
    const top = this.parts.places.top(channel, room)
    return top && this.at(top, thread)
  }

  isIn(place: KnownPlace, card: string): boolean {
    if (this.heading(place) === card) return true
    return this.parts.outbox.copiesOf(subjectOf(card)).some((copy) => copy.place === place.key)
  }

  /** Whether the place had been shown the card by then. */
  hadArrived(place: KnownPlace, card: string, by: number): boolean {
    return this.parts.outbox
      .copiesOf(subjectOf(card))
      .some((copy) => copy.place === place.key && (copy.sentAt ?? Infinity) <= by)
  }

  private put(place: KnownPlace, subject: string, card: Card): void {
    const { chats, places, outbox } = this.parts
    const isHere = places.get(place.key).chat === card.chat
    const elsewhere = isHere ? undefined : (chats.get(card.chat).title ?? card.chat)
    outbox.put(place, subject, cardContent(card, elsewhere))
  }
}

/** How the subject of each copy of a card begins. */
function subjectOf(card: string): string {
  return `card:${card}#`
}
