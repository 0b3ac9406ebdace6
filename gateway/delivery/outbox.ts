import type { Log } from '../log.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Database } from '../store/database.ts'
import type { Channel, Live, MessageId, View } from './contract.ts'
import { Courier, type Row, type Upload } from './courier.ts'
import type { KnownPlace, Places } from './places.ts'
import { plain, split } from './rich-text.ts'
import type { Content } from './views.ts'

const KEEP_MS = 7 * 24 * 3600_000
/** For a channel that has not been heard of since the start; every platform takes this much. */
const MODEST_LIMITS = { chars: 2000, spans: 50, buttons: 20 }

const OPEN_CARD =
  "rtrim(subject, '0123456789') IN (SELECT 'card:' || id || '#' FROM cards WHERE state = 'open')"
/** A status that stops being soft takes its turn behind the answer that was stored with it. */
const UPSERT = `INSERT INTO outbox (place, subject, part, kind, view, soft, at) VALUES (?, ?, ?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET view = excluded.view, soft = excluded.soft, due = 1,
    at = iif(soft > excluded.soft, excluded.at + 1, iif(due, at, excluded.at))
  WHERE view != excluded.view`

/** Hides secrets, keeping the length. Of text that is `growing`, a doubtful end is held back. */
export type Mask = (text: string, growing?: boolean) => string

/**
 * What each place should show. A row holds only the newest content of its message, so a slow
 * platform gets fewer edits and never an old one.
 */
export class Outbox {
  readonly courier: Courier
  private readonly limits = new Map<string, Channel['limits']>()

  constructor(
    private readonly db: Database,
    private readonly places: Places,
    channels: Registry<Channel>,
    log: Log,
    readonly mask: Mask = (text) => text,
  ) {
    this.courier = new Courier(db, places, channels, log)
    channels.on('add', (channel) => {
      this.limits.set(channel.name, channel.limits)
      this.wakeAll()
    })
  }

  limitsOf(place: KnownPlace): typeof MODEST_LIMITS {
    return this.limits.get(place.channel) ?? MODEST_LIMITS
  }

  /** Makes a place show this content for a subject, in new messages or in the ones that it has. */
  put(place: KnownPlace, subject: string, content: Content): void {
    const limits = this.limitsOf(place)
    const parts = split(this.masked(content), limits)
    const buttons = (content.buttons ?? [])
      .slice(0, limits.buttons)
      .map((button) => ({ ...button, label: this.mask(button.label) }))
    this.db.transaction(() => {
      for (const [position, part] of parts.entries()) {
        const view: View = {
          ...part,
          buttons: position === parts.length - 1 ? buttons : [],
          notify: position === 0 && content.notify === true,
          offersCommands: content.offersCommands,
        }
        this.store(place, subject, position, 'message', view, content.soft)
      }
      // Content can shrink, as when a card closes. A sent message cannot be left empty.
      if (!this.dropUnsent(place, subject, parts.length)) return
      const filler = JSON.stringify({ ...plain('·'), buttons: [], notify: false })
      const sql = `UPDATE outbox SET view = ?1, due = 1
        WHERE place = ?2 AND subject = ?3 AND part >= ?4 AND view != ?1`
      this.db.run(sql, filler, place.key, subject, parts.length)
    })
  }

  putLive(place: KnownPlace, subject: string, live: Live): void {
    const maskTitle = <Each extends { title: string }>(task: Each): Each => ({
      ...task,
      title: this.mask(task.title),
    })
    const view = { ...live.view, ...this.masked(live.view) }
    const masked = {
      ...live,
      view,
      plan: live.plan.map(maskTitle),
      calls: live.calls.map(maskTitle),
    }
    this.store(place, subject, 0, 'live', masked, !live.done)
  }

  putFile(place: KnownPlace, subject: string, upload: Upload): void {
    this.store(place, subject, 0, 'file', upload, false)
  }

  /** Takes back what has not left yet, from one part on. Returns whether anything has left. */
  dropUnsent(place: KnownPlace, subject: string, fromPart = 0): boolean {
    const where = 'FROM outbox WHERE place = ? AND subject = ? AND part >= ?'
    const unsent = 'message IS NULL AND id NOT IN (SELECT value FROM json_each(?))'
    const underWay = JSON.stringify([...this.courier.underWay])
    this.db.run(`DELETE ${where} AND ${unsent}`, place.key, subject, fromPart, underWay)
    return this.db.get(`SELECT 1 ${where}`, place.key, subject, fromPart) !== undefined
  }

  /** Keeps a row, under another subject, only as a sign that it was refused. */
  markRefused(place: KnownPlace, subject: string, mark: string): void {
    const sql = 'UPDATE OR REPLACE outbox SET subject = ?, due = 0 WHERE place = ? AND subject = ?'
    this.db.run(sql, mark, place.key, subject)
  }

  forget(place: KnownPlace, subject: string): void {
    this.db.run('DELETE FROM outbox WHERE place = ? AND subject = ?', place.key, subject)
  }

  has(place: KnownPlace, subject: string): boolean {
    const sql = 'SELECT 1 FROM outbox WHERE subject = ? AND place = ?'
    return this.db.get(sql, subject, place.key) !== undefined
  }

  /** The messages whose subjects begin so, and when all of each had arrived, if it has. */
  copiesOf(prefix: string): { place: string; subject: string; sentAt: number | null }[] {
    const sql = `SELECT place, subject, iif(count(sentAt) = count(*), max(sentAt), NULL) AS sentAt
      FROM outbox WHERE subject BETWEEN ?1 AND ?1 || '~' GROUP BY subject, place`
    return this.db.all(sql, prefix)
  }

  /** Sends again the open cards and the answers that never arrived. */
  retry(place: KnownPlace): void {
    const sql = `UPDATE outbox SET due = 1 WHERE place = ? AND message IS NULL AND NOT due
      AND (refused AND subject LIKE '%:said:%' OR ${OPEN_CARD})`
    if (this.db.run(sql, place.key)) this.courier.wake(place)
  }

  subjectOf(place: KnownPlace, message: MessageId): string | undefined {
    const sql = 'SELECT subject FROM outbox WHERE place = ? AND message = ?'
    return this.db.get<{ subject: string }>(sql, place.key, message)?.subject
  }

  /** The platform's ids mean nothing in the other place, so open cards are sent there anew. */
  move(from: KnownPlace, to: KnownPlace): void {
    const sql = `UPDATE OR REPLACE outbox SET place = ?, message = NULL, sentAt = NULL, due = due OR ${OPEN_CARD}
      WHERE place = ?`
    this.db.run(sql, to.key, from.key)
    this.courier.wake(to)
  }

  /** Forgets old messages that nothing will change again. */
  prune(): void {
    const sql = `DELETE FROM outbox WHERE NOT due AND at < ?
      AND NOT ${OPEN_CARD}
      AND place NOT IN (SELECT key FROM places JOIN chats ON chats.id = places.chat WHERE inTurn)`
    this.db.run(sql, Date.now() - KEEP_MS)
  }

  placesDue(): KnownPlace[] {
    const due = this.db.all<{ place: string }>('SELECT DISTINCT place FROM outbox WHERE due')
    return due.map(({ place }) => this.places.get(place))
  }

  stop(): Promise<void> {
    return this.courier.stop()
  }

  private masked({ text, spans }: Content): Content {
    return {
      text: this.mask(text),
      spans: spans.filter((span) => span.style !== 'link' || this.mask(span.url) === span.url),
    }
  }

  private store(
    place: KnownPlace,
    subject: string,
    part: number,
    kind: Row['kind'],
    view: object,
    soft = false,
  ): void {
    const row = [place.key, subject, part, kind, JSON.stringify(view), Number(soft), Date.now()]
    if (this.db.run(UPSERT, ...row)) this.courier.wake(place)
  }

  private wakeAll(): void {
    for (const place of this.placesDue()) this.courier.wake(place)
  }
}
