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

interface Row {
  id: number
  place: string
  view: string
  message: string | null
}

/** Changes to cards first, then new messages in order, then the change that has waited longest. */
const NEXT_DUE = `
  SELECT outbox.* FROM outbox INDEXED BY outbox_due JOIN places ON places.key = outbox.place
  WHERE due AND channel = ? AND room = ?
  ORDER BY message IS NOT NULL AND subject LIKE 'card:%' DESC, message IS NULL DESC,
    iif(message IS NULL, id, at) LIMIT 1`

/**
 * The messages that each place should show. A row holds only the newest content of its message,
 * so a slow platform gets fewer edits and never an old one. Each room is sent to at its own pace.
 */
export class Outbox {
  private readonly sending = new Map<string, Promise<void>>()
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
        }
        this.db.run(upsert, place.key, subject, position, JSON.stringify(view), Date.now())
      }
      // Content can shrink, as when a mark in Markdown closes. A sent message cannot be left empty.
      const filler = JSON.stringify({ ...plain('·'), buttons: [], notify: false })
      const where = [place.key, subject, parts.length]
      this.db.run(`DELETE FROM outbox ${spare} AND message IS NULL`, ...where)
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
      AND subject NOT IN (SELECT 'card:' || id FROM cards WHERE state = 'open')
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
    this.settle(row, await channel.send(to, JSON.parse(row.view) as View, row.message ?? undefined))
  }

  /** The row stays due if its content changed while it was being sent. */
  private settle(row: Row, message: MessageId | null): void {
    const sql = 'UPDATE outbox SET message = ?, due = view != ?, at = ? WHERE id = ?'
    this.db.run(sql, message, row.view, Date.now(), row.id)
  }
}

export function paceOf({ limits }: Channel, place: KnownPlace): number {
  return place.private ? limits.sendEveryMs : limits.groupSendEveryMs
}

function roomOf(place: KnownPlace): string {
  return `${place.channel}:${place.room}`
}

/** By name, because a plugin from outside the bundle has a copy of the class of its own. */
function isSendError(error: unknown): error is SendError {
  return error instanceof Error && error.name === 'SendError'
}
