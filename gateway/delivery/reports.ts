// For chats that a plugin runs on a place's behalf, while that place shows another.
import type { People } from '../access/people.ts'
import type { Chats } from '../chat/chats.ts'
import type { Pick } from '../chat/events.ts'
import type { Pickers } from '../chat/pickers.ts'
import { fromMarkdown } from './markdown.ts'
import type { Outbox } from './outbox.ts'
import type { KnownPlace, Places } from './places.ts'

export interface ReportParts {
  chats: Chats
  outbox: Outbox
  people: People
  pickers: Pickers
  places: Places
}

export function report(
  { chats, outbox, people, pickers, places }: ReportParts,
  chat: string,
  key: string,
  markdown: string,
  picks: Pick[] = [],
): void {
  const { origin } = chats.get(chat)
  const place = origin && places.get(origin)
  if (!place || place.chat === chat || !isAdmitted(people, place)) return
  const subject = `${chat}:report:${key}`
  const buttons = pickers.offer(place, chat, picks, subject)
  outbox.put(place, subject, { ...fromMarkdown(markdown), buttons, notify: true })
}

/** Platforms give a room no name here, so one is known by its person, or by the chat that it shows. */
export function labelledPlaces({
  chats,
  people,
  places,
}: ReportParts): { key: string; label: string }[] {
  return places
    .inUse()
    .filter((place) => isAdmitted(people, place))
    .map(({ key, channel, room, thread, person, chat }) => {
      const where = person ? `${person} in private` : `${channel} group ${room}`
      const title = thread && chat && chats.summary(chat).title
      return { key, label: thread ? `${where}, thread ${title ? `“${title}”` : thread}` : where }
    })
}

/** Not so the private place of someone who has been taken off the lists. */
export function isAdmitted(people: People, { person }: KnownPlace): boolean {
  return person === null || people.identify({ id: person, name: '' }) !== undefined
}
