import { EventEmitter } from 'node:events'
import { readFile } from 'node:fs/promises'
import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises'
import { backoffMs } from '../deadline.ts'
import { messageOf } from '../errors.ts'
import type { Log } from '../log.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Database } from '../store/database.ts'
import { Budget } from './budget.ts'
import { SendError, type Channel, type Live, type Place, type View } from './contract.ts'
import type { KnownPlace, Places } from './places.ts'

/** A file to send: one that has been set aside, a text, or a few bytes. */
export type Upload = { name: string } & ({ path: string } | { text: string } | { base64: string })

export interface Row {
  id: number
  place: string
  subject: string
  kind: 'message' | 'live' | 'file'
  view: string
  message: string | null
  soft: number
}

/**
 * Changes to cards first, and a turn's progress last. Between them, a new card behind the new
 * messages that lead up to it, and then whatever has waited longest.
 */
const NEXT_DUE = `
  WITH waiting AS MATERIALIZED (
    SELECT outbox.id, at, soft, message IS NULL OR kind = 'live' AS new, subject LIKE 'card:%' AS card
    FROM outbox INDEXED BY outbox_due JOIN places ON places.key = outbox.place
    WHERE due AND channel = ? AND room = ? AND outbox.id NOT IN (SELECT value FROM json_each(?))
  )
  SELECT * FROM outbox WHERE id = (
    SELECT id FROM waiting
    ORDER BY soft, card AND NOT new DESC,
      new AND EXISTS (SELECT 1 FROM waiting WHERE card AND new) DESC, at, id
    LIMIT 1
  )`

/** With its last view forgotten, a stream whose turn goes on is sent again at the next look. */
const FORGET_STREAMED = `UPDATE outbox SET view = ''
  WHERE subject BETWEEN ?1 || ':live:' AND ?1 || ':live:~' AND place = ?2 AND NOT due`

/** The last of them comes about a minute after the first. */
const UPLOAD_TRIES = 6

interface CourierEvents {
  /** The platform has refused a row for good. */
  refused: [row: Row, reason: string]
  moved: [channel: string, from: string, to: string]
}

/** Takes what is due in the outbox to its channel, each room at its own pace. */
export class Courier extends EventEmitter<CourierEvents> {
  /** The rows that are with their channel now, and so may be about to get a message. */
  readonly underWay = new Set<number>()
  /** Why messages are waiting, by channel and then by room. */
  private readonly delays = new Map<string, Map<string, string>>()
  private readonly sending = new Map<string, Promise<void>>()
  /** What was sent but could not be noted, as on a full disk. Only the noting is tried again. */
  private readonly unsettled = new Map<string, { row: Row; message: string }>()
  private readonly postponed = new Set<number>()
  private readonly failedUploads = new Map<number, number>()
  private readonly budgets = new Map<string, Budget>()
  private readonly stopping = new AbortController()

  constructor(
    private readonly db: Database,
    private readonly places: Places,
    private readonly channels: Registry<Channel>,
    private readonly log: Log,
  ) {
    super()
  }

  wake(place: KnownPlace): void {
    const room = roomOf(place)
    if (!this.sending.has(room)) this.sending.set(room, this.drain(place))
  }

  /** Whether the place's room is busy sending, or waiting out a limit. */
  isBusy(place: KnownPlace): boolean {
    return this.sending.has(roomOf(place))
  }

  /** Whether the place's room is busy, and its platform is taking what it is sent. */
  isMoving(place: KnownPlace): boolean {
    return this.isBusy(place) && !this.delays.get(place.channel)?.has(place.room)
  }

  problems(): string[] {
    return [...this.delays].flatMap(([channel, rooms]) =>
      [...rooms.values()]
        .slice(0, 1)
        .map((cause) => `${channel}: Messages are waiting to be sent. ${cause}`),
    )
  }

  /** Waits for the sends under way, so that their ids are stored and they are not sent again. */
  async stop(): Promise<void> {
    this.stopping.abort()
    await Promise.all(this.sending.values())
  }

  private async drain(first: KnownPlace): Promise<void> {
    const { signal } = this.stopping
    const budget = this.budgets.get(first.channel) ?? new Budget()
    const delays = this.delays.get(first.channel) ?? new Map<string, string>()
    this.budgets.set(first.channel, budget)
    this.delays.set(first.channel, delays)
    // The caller's transaction ends first.
    await nextTick()
    for (let failures = 0; !signal.aborted;) {
      const channel = this.channels.get(first.channel)
      const postponed = JSON.stringify([...this.postponed])
      const row = this.db.get<Row>(NEXT_DUE, first.channel, first.room, postponed)
      if (!channel || !row) break
      let waitMs = budget.waitMs(channel.limits.sendsPerSecond, row.soft === 1)
      if (!waitMs) {
        waitMs = first.private ? channel.limits.sendEveryMs : channel.limits.groupSendEveryMs
        try {
          await budget.spend(() => this.send(channel, row))
          failures = 0
          delays.delete(first.room)
        } catch (thrown) {
          const error = row.kind === 'file' ? this.uploadFault(thrown, row) : thrown
          const pauseMs = isSendError(error) ? this.heed(error, row, first) : backoffMs(++failures)
          if (pauseMs) delays.set(first.room, messageOf(error))
          if (!isSendError(error) || !error.details.alone) {
            this.log.warn({ place: row.place }, `A message was not sent: ${messageOf(error)}`)
            waitMs = Math.max(waitMs, pauseMs)
          } else {
            waitMs = 0
          }
        }
      }
      await sleep(waitMs, undefined, { signal }).catch(() => undefined)
    }
    delays.delete(first.room)
    this.sending.delete(roomOf(first))
  }

  /** Files go another way than messages, which may still be open: a file waits alone, and not for ever. */
  private uploadFault(error: unknown, { id }: Row): SendError {
    if (isSendError(error)) return error
    const tries = (this.failedUploads.get(id) ?? 0) + 1
    this.failedUploads.set(id, tries)
    if (tries < UPLOAD_TRIES)
      return new SendError(messageOf(error), 1000 * 2 ** tries, { alone: true })
    this.failedUploads.delete(id)
    return new SendError(messageOf(error))
  }

  /** Does what a refusal asks for. Returns how long the whole room must wait. */
  private heed({ message, retryAfterMs, details }: SendError, row: Row, place: KnownPlace): number {
    if (details.movedTo && details.movedTo !== place.room) {
      this.emit('moved', place.channel, place.room, details.movedTo)
    } else if (retryAfterMs === undefined) {
      this.db.transaction(() => {
        this.settle(row, row.message)
        this.db.run('UPDATE outbox SET refused = 1 WHERE id = ?', row.id)
        this.emit('refused', row, message)
      })
    } else if (details.alone) {
      this.postponed.add(row.id)
      setTimeout(() => {
        this.postponed.delete(row.id)
        this.wake(place)
      }, retryAfterMs).unref()
    } else {
      return retryAfterMs
    }
    return 0
  }

  private async send(channel: Channel, row: Row): Promise<void> {
    const { room, thread, private: isPrivate, chat } = this.places.get(row.place)
    this.underWay.add(row.id)
    try {
      const key = `${row.id} ${row.place} ${row.subject}`
      const to = { room, thread, private: isPrivate }
      const sent = this.unsettled.get(key) ?? { row, message: await hand(channel, to, row) }
      this.unsettled.set(key, sent)
      this.settle(sent.row, sent.message)
      this.unsettled.delete(key)
    } finally {
      this.underWay.delete(row.id)
    }
    this.failedUploads.delete(row.id)
    // A stream that is not kept makes way for each new message.
    if (row.kind !== 'live' && !row.message && channel.streaming?.keeps === false) {
      this.db.run(FORGET_STREAMED, chat, row.place)
    }
  }

  /** The row stays due if its content changed, or its room moved, while it was being sent. */
  private settle(row: Row, message: string | null): void {
    const sql = `UPDATE outbox SET message = ?1, refused = 0, due = view != ?2,
      at = iif(view != ?2 AND NOT soft, at, ?3),
      sentAt = iif(?1 IS NULL, NULL, coalesce(sentAt, ?3)) WHERE id = ?4 AND place = ?5`
    this.db.run(sql, message, row.view, Date.now(), row.id, row.place)
  }
}

async function hand(channel: Channel, to: Place, row: Row): Promise<string> {
  const earlier = row.message ?? undefined
  if (row.kind === 'message') return channel.send(to, JSON.parse(row.view) as View, earlier)
  if (row.kind === 'live') {
    if (!channel.streaming) throw new SendError('This app does not stream.')
    return channel.streaming.show(to, JSON.parse(row.view) as Live, earlier)
  }
  const upload = JSON.parse(row.view) as Upload
  if (!channel.files) throw new SendError('This app takes no files.')
  return channel.files.upload(to, { name: upload.name, content: await contentOf(upload) })
}

async function contentOf(upload: Upload): Promise<Buffer> {
  if ('path' in upload) return readFile(upload.path).catch(gone)
  return 'text' in upload ? Buffer.from(upload.text) : Buffer.from(upload.base64, 'base64')
}

function gone(): never {
  throw new SendError('It is no longer kept.')
}

function roomOf(place: KnownPlace): string {
  return `${place.channel}:${place.room}`
}

/** By name, because a plugin from outside the bundle has a copy of the class of its own. */
function isSendError(error: unknown): error is SendError {
  return error instanceof Error && error.name === 'SendError'
}
