import type { People } from '../access/people.ts'
import { roleFor } from '../cards/answer.ts'
import type { Cards } from '../cards/cards.ts'
import type { Settings } from '../settings/settings.ts'
import type { CardCopies } from './card-copies.ts'
import type { KnownPlace, Places } from './places.ts'

export interface ReminderParts {
  cards: Cards
  copies: CardCopies
  places: Places
  people: People
  settings: Settings
}

/** Sends the owners, in private, each card that has waited where nobody with the right gets a sound. */
export class Reminders {
  private readonly timers = new Map<string, NodeJS.Timeout>()

  constructor(private readonly parts: ReminderParts) {}

  start(): void {
    const { cards } = this.parts
    for (const { id, raisedAt } of cards.waiting()) this.watch(id, raisedAt)
    cards.on('change', ({ id, state }) =>
      state === 'open' ? this.watch(id, Date.now()) : this.forget(id),
    )
  }

  stop(): void {
    this.timers.forEach((_, id) => this.forget(id))
  }

  private watch(id: string, raisedAt: number): void {
    if (this.timers.has(id)) return
    const dueAt = raisedAt + this.parts.settings.core.remindSeconds * 1000
    this.timers.set(id, setTimeout(() => this.remind(id), Math.max(dueAt - Date.now(), 0)).unref())
  }

  private forget(id: string): void {
    clearTimeout(this.timers.get(id))
    this.timers.delete(id)
  }

  private remind(id: string): void {
    const { cards, copies, places, people } = this.parts
    // Not `get`: the transaction that raised it may have failed.
    const card = cards.find(id)
    if (card?.state !== 'open') return
    const needed = roleFor(card)
    const reaches = ({ person }: KnownPlace): boolean => {
      const role = person && people.identify({ id: person, name: '' })?.role
      return !person || role === 'owner' || role === needed || (needed === 'member' && !!role)
    }
    if (copies.placesOf(id).some(reaches)) return
    for (const { id: person, role } of people.all()) {
      const place = role === 'owner' && places.privateOf(person)
      if (place) copies.repeat(place, [card])
    }
  }
}
