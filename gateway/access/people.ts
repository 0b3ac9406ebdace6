import type { Author } from '../chat/events.ts'
import { Refusal } from '../errors.ts'
import type { Settings } from '../settings/settings.ts'
import type { Database } from '../store/database.ts'
import type { Audit } from './audit.ts'

const UNCONFINED = 'Chats cannot be confined on this machine'
const CURE = 'An owner can install bubblewrap, or accept the risk with POSTERN_CONFINE=none.'

/** An approver is a member who may also allow and deny calls. */
export type Role = 'owner' | 'approver' | 'member'

export interface Person extends Author {
  role: Role
}

export function requireOwner(person: Person, act: string): void {
  if (person.role !== 'owner') throw new Refusal('forbidden', `Only an owner can ${act}.`)
}

export function requireApprover(person: Person, act: string): void {
  if (person.role !== 'member') return
  throw new Refusal(
    'forbidden',
    `Only an owner can ${act}, or a member who has been given the right.`,
  )
}

interface Row extends Person {
  /** Whether they came by a code. If not, the row only adds a right to someone in the settings. */
  joined: number
}

/** Who is who, by platform id: those in the settings, and those who came by a code. */
export class People {
  constructor(
    private readonly db: Database,
    private readonly settings: Settings,
    private readonly audit: Audit,
    private readonly confined: boolean,
  ) {}

  /** Nothing for a stranger. Names are for showing, and grant nothing. */
  identify({ id, name }: Author): Person | undefined {
    const { owners, members } = this.settings.core
    if (owners.includes(id)) return { id, name, role: 'owner' }
    const row = this.row(id)
    return row?.joined || members.includes(id)
      ? { id, name, role: row?.role ?? 'member' }
      : undefined
  }

  all(): Person[] {
    const { owners, members } = this.settings.core
    const stored = this.db.all<Row>('SELECT * FROM people').map(({ id }) => id)
    const ids = [...new Set([...owners, ...members, ...stored])]
    return ids.flatMap((id) => this.identify({ id, name: this.row(id)?.name ?? id }) ?? [])
  }

  ownersOn(channel: string): string[] {
    const owners = this.all().filter(
      ({ id, role }) => role === 'owner' && id.startsWith(`${channel}:`),
    )
    return owners.map(({ id }) => id)
  }

  /** A code never takes a right away. Returns the role that they now have. */
  join(person: Author, offered: Role): Role {
    const roles: Role[] = ['owner', 'approver', 'member']
    const role =
      roles.find((each) => each === offered || each === this.identify(person)?.role) ?? offered
    this.db.run('REPLACE INTO people VALUES (?, ?, ?, 1)', person.id, person.name, role)
    this.audit.record(`${role}.added`, person)
    return role
  }

  setApprover({ id, name }: Person, approves: boolean, by: Author): void {
    const sql =
      'INSERT INTO people VALUES (?, ?, ?, 0) ON CONFLICT DO UPDATE SET role = excluded.role'
    this.db.run(sql, id, name, approves ? 'approver' : 'member')
    this.audit.record(approves ? 'approval.granted' : 'approval.revoked', by, { person: id })
  }

  /** The list in the settings that names them and that only the environment can change, if any. */
  fixedIn(id: string): 'owners' | 'members' | undefined {
    return this.listsWith(id).find((list) => this.settings.isFromEnvironment(undefined, list))
  }

  remove(id: string, by: Author): void {
    const without = this.listsWith(id).map(
      (list) => [list, this.settings.core[list].filter((each) => each !== id)] as const,
    )
    if (without.length) this.settings.save(undefined, Object.fromEntries(without))
    this.db.run('DELETE FROM people WHERE id = ?', id)
    this.audit.record('person.removed', by, { person: id })
  }

  /** Unconfined, an agent can read everything that the gateway can. That must be chosen on purpose. */
  get mayRunUnattended(): boolean {
    return this.confined || this.settings.core.confine === 'none'
  }

  admitUnattended(what: string): void {
    if (this.mayRunUnattended) return
    throw new Refusal('forbidden', `${UNCONFINED}, so ${what} is not offered. ${CURE}`)
  }

  admit(person: Person): void {
    if (person.role === 'owner' || this.mayRunUnattended) return
    throw new Refusal('forbidden', `${UNCONFINED}, so only owners are let in. ${CURE}`)
  }

  private listsWith(id: string): ('owners' | 'members')[] {
    return (['owners', 'members'] as const).filter((list) => this.settings.core[list].includes(id))
  }

  private row(id: string): Row | undefined {
    return this.db.get<Row>('SELECT * FROM people WHERE id = ?', id)
  }
}
