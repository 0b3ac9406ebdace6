import { shown, type Cards } from '../cards/cards.ts'
import type { Chats } from '../chat/chats.ts'
import type { Card } from '../chat/events.ts'
import type { MessageId } from './contract.ts'
import type { Outbox } from './outbox.ts'
import type { KnownPlace, Places } from './places.ts'
import { cardContent } from './views.ts'

export interface CopyParts {
  chats: Chats
  cards: Cards
  places: Places
  outbox: Outbox
}

/** The messages that show each card, wherever they are. */
export class CardCopies {
  constructor(private readonly parts: CopyParts) {}

  /** Posts a new card, or changes every copy of a closed one. `prepare` may keep it from a place. */
  show(card: Card, prepare: (place: KnownPlace) => boolean): void {
    const { chats, places, outbox } = this.parts
    const { origin, title } = chats.get(card.chat)
    const subject = subjectOf(card.id)
    const showing = places.showing(card.chat).map(({ key }) => key)
    // A chat that was left while it worked would otherwise wait where nobody looks.
    const first = (showing.length || !origin ? showing : [origin]).map((place) => ({
      place,
      subject,
    }))
    for (const copy of card.state === 'open' ? first : outbox.copiesOf(subject)) {
      const place = places.get(copy.place)
      if (!prepare(place) && card.state === 'open') continue
      const elsewhere = place.chat === card.chat ? undefined : (title ?? card.chat)
      outbox.put(place, copy.subject, cardContent(card, elsewhere))
    }
  }

  /** Posts a chat's open cards anew. Earlier copies may have been deleted, or be far up. */
  repeat(place: KnownPlace, chat: string): void {
    const { cards, outbox } = this.parts
    for (const card of cards.open(chat)) {
      const copy = outbox.copiesOf(subjectOf(card.id)).length
      outbox.put(place, subjectOf(card.id) + copy, cardContent(shown(card)))
    }
  }

  /** The id of the card that a message shows, if it shows one. */
  at(place: KnownPlace, message: MessageId): string | undefined {
    return /^card:(\w+)/.exec(this.parts.outbox.subjectOf(place, message) ?? '')?.[1]
  }

  isIn(place: KnownPlace, card: string): boolean {
    return this.parts.outbox.copiesOf(subjectOf(card)).some((copy) => copy.place === place.key)
  }

  /** Whether the place had been shown the card by then. */
  hadArrived(place: KnownPlace, card: string, by: number): boolean {
    return this.parts.outbox
      .copiesOf(subjectOf(card))
      .some((copy) => copy.place === place.key && (copy.sentAt ?? Infinity) <= by)
  }
}

/** How the subject of each copy of a card begins. */
function subjectOf(card: string): string {
  return `card:${card}#`
}
