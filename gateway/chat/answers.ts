import type { Person } from '../access/people.ts'
import type { Cards } from '../cards/cards.ts'
import { readTypedAnswer } from '../cards/typed-answer.ts'
import type { CardCopies } from '../delivery/card-copies.ts'
import type { Inbound } from '../delivery/contract.ts'
import type { KnownPlace } from '../delivery/places.ts'
import { Refusal } from '../errors.ts'

export type Message = Inbound & { type: 'message' }

/**
 * Answers a card with a message, and returns whether the message was such an answer: a reply to
 * the card, or words that can only mean the one card which had arrived when they were sent.
 */
export function answerByMessage(
  { cards, copies }: { cards: Cards; copies: CardCopies },
  place: KnownPlace,
  person: Person,
  message: Message,
): boolean {
  if (message.files?.length || message.piece) return false
  const repliedTo = message.replyTo
    ? copies.at(place, message.replyTo)
    : !place.chat && copies.heading(place)
  const sentAt = message.sentAt ?? Date.now()
  const open = place.chat && !message.quote ? cards.open(place.chat) : []
  const candidates = repliedTo
    ? [cards.get(repliedTo)]
    : open.filter((card) => copies.hadArrived(place, card.id, sentAt))
  const [first, second] = candidates.flatMap((card) => {
    const answer = readTypedAnswer(card, message.text)
    return answer ? [{ card, answer }] : []
  })
  if (second) {
    throw new Refusal(
      'conflict',
      'More than one card is open. Press a button on the one that you mean.',
    )
  }
  if (first) cards.answer(first.card.id, person, first.answer)
  return first !== undefined
}
