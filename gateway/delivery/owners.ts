import type { People } from '../access/people.ts'
import { newId } from '../ids.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Channel } from './contract.ts'
import type { Outbox } from './outbox.ts'
import type { Places } from './places.ts'
import { plain } from './rich-text.ts'

export interface OwnerParts {
  channels: Registry<Channel>
  outbox: Outbox
  people: People
  places: Places
}

/** Words for each owner who has a private chat with the bot, and a small file where that can go. */
export function tellOwners(
  { channels, outbox, people, places }: OwnerParts,
  text: string,
  file?: { name: string; content: Uint8Array },
): void {
  const subject = `owners:${newId()}`
  for (const { id, role } of people.all()) {
    const place = role === 'owner' && places.privateOf(id)
    if (!place) continue
    outbox.put(place, subject, { ...plain(text), notify: true, offersCommands: true })
    if (!file || !channels.get(place.channel)?.files) continue
    const base64 = Buffer.from(file.content).toString('base64')
    outbox.putFile(place, `${subject}:file`, { name: file.name, base64 })
  }
}
