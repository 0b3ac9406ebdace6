import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises'
import { backoffMs } from '../deadline.ts'
import { messageOf } from '../errors.ts'
import type { Log } from '../log.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Database } from '../store/database.ts'
import type { Channel, MessageId, SendError, View } from './contract.ts'
import type { KnownPlace, Places } from './places.ts'
import { plain, split } from './rich-text.ts'
import type { Content } from './views.ts'

const KEEP_MS = 7 * 24 * 3600_000
/** For a channel that has not been heard of since the start; every platform takes this much. */
const MODEST_LIMITS = { chars: 2000, spans: 50, buttons: 20 }

const OPEN_CARD =
  "rtrim(subject, '0123456789') IN (SELECT 'card:' || id || '#' FROM cards WHERE state = 'open')"

interface Row {
  id: number
  place: string
  view: string
  message: string | null
}

/**
 * Changes to cards first. Then a new card, behind the new messages that lead up to it. Then whatever
 * has waited longest, so that a run of new messages leaves no earlier one half written.
 */
const NEXT_DUE = `
  WITH waiting AS MATERIALIZED (
    SELECT outbox.id, at, message IS NULL AS new, subject LIKE 'card:%' AS card
    FROM outbox INDEXED BY outbox_due JOIN places ON places.key = outbox.place
    WHERE due AND channel = ? AND room = ?
  )
  SELECT * FROM outbox WHERE id = (
    SELECT id FROM waiting
    ORDER BY card AND NOT new DESC,
      new AND EXISTS (SELECT 1 FROM waiting WHERE card AND new) DESC, at, id
    LIMIT 1
  )`

/**
 * The messages that each place should show. A row holds only the newest content of its message,
 * so a slow platform gets fewer edits and never an old one. Each room is sent to at its own pace.
 */
export class Outbox {
  private readonly sending = new Map<string, Promise<void>>()
  /** The rows that are with their channel now, and so may be about to get a message. */
  private readonly underWay = new Set<number>()
  private readonly limits = new Map<string, Channel['limits']>()
  private readonly stopping = new AbortController()

  constructor(
    private readonly db: Database,
    private readonly places: Places,
    private readonly channels: Registry<Channel>,
    private readonly log: Log,
  ) {
    channels.on('add', (channel) => {
      this.limits.set(channel.name, channel.limits)
      const due = this.db.all<{ place: string }>('SELECT DISTINCT place FROM outbox WHERE due')
      for (const { place } of due) this.wake(this.places.get(place))
    })
  }

  /** Makes a place show this content for a subject, in new messages or in the ones that it has. */
  put(place: KnownPlace, subject: string, content: Content): void {
    const limits = this.limits.get(place.channel) ?? MODEST_LIMITS
    const parts = split(content, limits)
    const buttons = (content.buttons ?? []).slice(0, limits.buttons)
    const upsert = `INSERT INTO outbox (place, subject, part, view, at) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET view = excluded.view, due = 1, at = iif(due, at, excluded.at)
      WHERE view != excluded.view`
    const spare = 'WHERE place = ? AND subject = ? AND part >= ?'
    this.db.transaction(() => {
      for (const [position, part] of parts.entries()) {
        const view: View = {
          ...part,
          buttons: position === parts.length - 1 ? buttons : [],
          notify: position === 0 && content.notify === true,
          offersCommands: content.offersCommands,
        }
        this.db.run(upsert, place.key, subject, position, JSON.stringify(view), Date.now())
      }
      // Content can shrink, as when a mark in Markdown closes. A sent message cannot be left empty.
      const filler = JSON.stringify({ ...plain('·'), buttons: [], notify: false })
      const where = [place.key, subject, parts.length]
      const unsent = 'message IS NULL AND id NOT IN (SELECT value FROM json_each(?))'
      const underWay = JSON.stringify([...this.underWay])
      this.db.run(`DELETE FROM outbox ${spare} AND ${unsent}`, ...where, underWay)
      this.db.run(
        `UPDATE outbox SET view = ?, due = 1 ${spare} AND view != ?`,
        filler,
        ...where,
        filler,
      )
    })
    this.wake(place)
  }

  /** The keys of the places that have a message about a subject. */
  placesWith(subject: string): string[] {
    const sql = 'SELECT DISTINCT place FROM outbox WHERE subject = ?'
    return this.db.all<{ place: string }>(sql, subject).map((row) => row.place)
  }

  /** The messages whose subjects begin so. */
  copiesOf(prefix: string): { place: string; subject: string }[] {
    const sql = "SELECT DISTINCT place, subject FROM outbox WHERE subject BETWEEN ?1 AND ?1 || '~'"
    return this.db.all(sql, prefix)
  }

  retryCards(place: KnownPlace): void {
    const sql = `UPDATE outbox SET due = 1 WHERE place = ? AND message IS NULL AND NOT due AND ${OPEN_CARD}`
    if (this.db.run(sql, place.key)) this.wake(place)
  }

  subjectOf(place: KnownPlace, message: MessageId): string | undefined {
    const sql = 'SELECT subject FROM outbox WHERE place = ? AND message = ?'
    return this.db.get<{ subject: string }>(sql, place.key, message)?.subject
  }

  /** Whether the place's room is busy sending, or waiting out a limit. */
  isBusy(place: KnownPlace): boolean {
    return this.sending.has(roomOf(place))
  }

  /** Forgets old messages that nothing will change again. */
  prune(): void {
    const sql = `DELETE FROM outbox WHERE NOT due AND at < ?
      AND NOT ${OPEN_CARD}
      AND place NOT IN (SELECT key FROM places JOIN chats ON chats.id = places.chat WHERE inTurn)`
    this.db.run(sql, Date.now() - KEEP_MS)
  }

  /** Waits for the sends under way, so that their ids are stored and they are not sent again. */
  async stop(): Promise<void> {
    this.stopping.abort()
    await Promise.all(this.sending.values())
  }

  private wake(place: KnownPlace): void {
    const room = roomOf(place)
    if (!this.sending.has(room)) this.sending.set(room, this.drain(place))
  }

  private async drain(first: KnownPlace): Promise<void> {
    const { signal } = this.stopping
    // The caller's transaction ends first.
    await nextTick()
    for (let failures = 0; !signal.aborted;) {
      const channel = this.channels.get(first.channel)
      const row = this.db.get<Row>(NEXT_DUE, first.channel, first.room)
      if (!channel || !row) break
      let waitMs = paceOf(channel, first)
      try {
        await this.send(channel, row)
        failures = 0
      } catch (error) {
        this.log.warn({ place: row.place }, `A message was not sent: ${messageOf(error)}`)
        const refused = isSendError(error)
        if (refused && error.retryAfterMs === undefined) this.settle(row, row.message)
        else waitMs = Math.max(waitMs, (refused && error.retryAfterMs) || backoffMs(++failures))
      }
      await sleep(waitMs, undefined, { signal }).catch(() => undefined)
    }
    this.sending.delete(roomOf(first))
  }

  private async send(channel: Channel, row: Row): Promise<void> {
    const { room, thread, private: isPrivate } = this.places.get(row.place)
    const to = { room, thread, private: isPrivate }
    this.underWay.add(row.id)
    const sent = channel.send(to, JSON.parse(row.view) as View, row.message ?? undefined)
    this.settle(row, await sent.finally(() => this.underWay.delete(row.id)))
  }

  /** The row stays due if its content changed while it was being sent. */
  private settle(row: Row, message: MessageId | null): void {
    const sql = 'UPDATE outbox SET message = ?, due = view != ?, at = ? WHERE id = ?'
    this.db.run(sql, message, row.view, Date.now(), row.id)
  }
}

function paceOf({ limits }: Channel, place: KnownPlace): number {
  return place.private ? limits.sendEveryMs : limits.groupSendEveryMs
}

function roomOf(place: KnownPlace): string {
  return `${place.channel}:${place.room}`
}

/** By name, because a plugin from outside the bundle has a copy of the class of its own. */
function isSendError(error: unknown): error is SendError {
  return error instanceof Error && error.name === 'SendError'
}
