import type { Host } from '../../gateway/api.ts'
import type { Subscription, Wishes } from './subscription.ts'

const MIGRATIONS = [
  `CREATE TABLE keys (id INTEGER PRIMARY KEY, publicKey TEXT NOT NULL, privateKey TEXT NOT NULL);
  CREATE TABLE subscribers (
    device TEXT PRIMARY KEY, endpoint TEXT NOT NULL UNIQUE, p256dh TEXT NOT NULL, auth TEXT NOT NULL,
    turns INTEGER NOT NULL, checks INTEGER NOT NULL
  );
  CREATE TABLE told (chat TEXT NOT NULL, card TEXT NOT NULL, PRIMARY KEY (chat, card))`,
]

export interface Keys {
  publicKey: string
  privateKey: string
}

export interface Subscriber extends Subscription {
  device: string
  wishes: Wishes
}

type Row = Record<'device' | 'endpoint' | 'p256dh' | 'auth', string> & Record<keyof Wishes, number>

/** The gateway's VAPID keys, each device's subscription, and the cards that have had their notice. */
export class Store {
  private opened?: ReturnType<Host['database']>

  constructor(private readonly host: Host) {}

  /** Made once, since every subscription is tied to them. */
  async keys(): Promise<Keys> {
    const stored = this.db.get<Keys>('SELECT publicKey, privateKey FROM keys')
    if (stored) return stored
    const { publicKey, privateKey } = (await import('web-push')).generateVAPIDKeys()
    this.db.run('INSERT OR IGNORE INTO keys VALUES (1, ?, ?)', publicKey, privateKey)
    return this.keys()
  }

  /** Whoever has been revoked or has signed out is forgotten first. */
  subscribers(): Subscriber[] {
    if (!this.opened && !this.host.hasDatabase()) return []
    const signedIn = JSON.stringify(this.host.devices.all().map(({ id }) => id))
    this.db.run(
      'DELETE FROM subscribers WHERE device NOT IN (SELECT value FROM json_each(?))',
      signedIn,
    )
    return this.db
      .all<Row>('SELECT * FROM subscribers')
      .map(({ device, endpoint, p256dh, auth, turns, checks }) => ({
        device,
        endpoint,
        keys: { p256dh, auth },
        wishes: { turns: Boolean(turns), checks: Boolean(checks) },
      }))
  }

  subscriber(device: string): Subscriber | undefined {
    return this.subscribers().find((each) => each.device === device)
  }

  /** A device that renews its subscription keeps its wishes. */
  subscribe(device: string, { endpoint, keys }: Subscription): void {
    const { turns, checks } = this.subscriber(device)?.wishes ?? { turns: true, checks: true }
    const sql = 'REPLACE INTO subscribers VALUES (?, ?, ?, ?, ?, ?)'
    this.db.run(sql, device, endpoint, keys.p256dh, keys.auth, Number(turns), Number(checks))
  }

  wish(device: string, { turns, checks }: Wishes): void {
    const sql = 'UPDATE subscribers SET turns = ?, checks = ? WHERE device = ?'
    this.db.run(sql, Number(turns), Number(checks), device)
  }

  drop(endpoint: string): void {
    this.db.run('DELETE FROM subscribers WHERE endpoint = ?', endpoint)
  }

  /** Takes all of a chat's open cards, and returns those that it had not been given before. */
  tell(chat: string, open: string[]): string[] {
    return this.db.transaction(() => {
      const told = this.db.all<{ card: string }>(
        'DELETE FROM told WHERE chat = ? RETURNING card',
        chat,
      )
      for (const card of open) this.db.run('INSERT INTO told VALUES (?, ?)', chat, card)
      return open.filter((id) => !told.some(({ card }) => card === id))
    })
  }

  private get db(): ReturnType<Host['database']> {
    return (this.opened ??= this.host.database(MIGRATIONS))
  }
}
