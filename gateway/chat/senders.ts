// The two ways in, reduced to what commands and prompts need to know of them.
import type { Agents } from '../agent/agents.ts'
import type { Cards } from '../cards/cards.ts'
import type { CardCopies } from '../delivery/card-copies.ts'
import type { Delivery } from '../delivery/delivery.ts'
import type { KnownPlace, Places } from '../delivery/places.ts'
import type { Chats } from './chats.ts'
import type { Call } from './commands/contract.ts'
import type { Pickers } from './pickers.ts'
import { POSTERN, type Pick } from './events.ts'
import type { Journal } from './journal.ts'

export type Sender = Omit<Call, 'args' | 'person' | 'prompt'>

export interface ToChat {
  chat: string
  key?: string
  /** The place on whose behalf it is sent. */
  onBehalfOf?: string
}

/** Where a message came from, in a form that can be stored. */
export type Source = { place: string; key: string } | ToChat

export interface SenderParts {
  chats: Chats
  cards: Cards
  agents: Agents
  journal: Journal
  places: Places
  delivery: Delivery
  copies: CardCopies
  pickers: Pickers
}

export function senderOf(source: Source, parts: SenderParts): Sender {
  return 'place' in source
    ? inPlace(parts.places.get(source.place), source.key, parts)
    : inChat(source, parts)
}

function inPlace(place: KnownPlace, key: string, parts: SenderParts): Sender {
  const { chats, agents, delivery, copies, pickers } = parts
  let replies = 0
  const sender: Sender = {
    place,
    current: place.chat ?? undefined,
    chat() {
      if (sender.current) return sender.current
      sender.current = chats.create(agents.defaultName, place.key)
      delivery.show(place, sender.current)
      return sender.current
    },
    reply(text, picks) {
      const buttons = picks && pickers.offer(place, sender.current, picks)
      delivery.tell(place, `reply:${key}:${replies++}`, text, buttons)
    },
    repeatCards: (open = parts.cards.open(sender.current ?? '')) => copies.repeat(place, open),
    goTo(chat, text, seen) {
      sender.reply(text)
      delivery.show(place, chat, seen)
    },
  }
  return sender
}

function inChat({ chat, key, onBehalfOf }: ToChat, { journal, places }: SenderParts): Sender {
  const reply = (text: string, picks?: Pick[], goTo?: string): void =>
    void journal.write(chat, POSTERN, { type: 'reply', text, key, picks, goTo })
  return {
    place: onBehalfOf ? places.get(onBehalfOf) : undefined,
    current: chat,
    chat: () => chat,
    reply,
    repeatCards: () => undefined,
    goTo: (other, text) => reply(text, undefined, other),
  }
}
