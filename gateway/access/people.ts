import type { Author } from '../chat/events.ts'
import { Refusal } from '../errors.ts'
import type { Settings } from '../settings/settings.ts'

export interface Person extends Author {
  role: 'owner' | 'member'
}

export function requireOwner(person: Person, act: string): void {
  if (person.role !== 'owner') throw new Refusal('forbidden', `Only an owner can ${act}.`)
}

/** Who is who, by platform id. Names are for showing, and grant nothing. */
export class People {
  constructor(
    private readonly settings: Settings,
    private readonly confined: boolean,
  ) {}

  /** Nothing for a stranger. */
  identify({ id, name }: Author): Person | undefined {
    const { members } = this.settings.core
    if (this.owners.includes(id)) return { id, name, role: 'owner' }
    return members.includes(id) ? { id, name, role: 'member' } : undefined
  }

  ownersOn(channel: string): string[] {
    return this.owners.filter((id) => id.startsWith(`${channel}:`))
  }

  /** Unconfined, a member's agent could read everything that the gateway can. */
  admit(person: Person): void {
    if (person.role === 'owner' || this.confined || this.settings.core.confine === 'none') return
    throw new Refusal(
      'forbidden',
      'Chats cannot be confined on this machine, so only owners are let in. ' +
        'An owner can install bubblewrap, or accept the risk with POSTERN_CONFINE=none.',
    )
  }

  private get owners(): string[] {
    return [...new Set([...this.settings.core.owners, ...this.settings.core.pairedOwners])]
  }
}
