import type { People } from '../access/people.ts'
import type { Chats } from '../chat/chats.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Database } from '../store/database.ts'
import type { CardCopies } from './card-copies.ts'
import type { Button, Channel, Live } from './contract.ts'
import type { Row, Upload } from './courier.ts'
import { Feed, type FeedParts } from './feed.ts'
import { fromMarkdown } from './markdown.ts'
import type { Menus } from './menus.ts'
import type { Outbox } from './outbox.ts'
import type { KnownPlace } from './places.ts'
import { isAdmitted } from './reports.ts'
import { plain } from './rich-text.ts'
import { refusalOf } from './stretch.ts'

const MISSED_TURNS = 5
const TICK_MS = 1000
const ACTIVITY_MS = 4000
const RENDER_EVERY_MS = 250
/** A long answer is rendered less often, so that it takes a tenth of the thread at most. */
const REST_PER_RENDER = 9

export interface DeliveryParts extends FeedParts {
  db: Database
  chats: Chats
  copies: CardCopies
  menus: Menus
  people: People
  outbox: Outbox
  channels: Registry<Channel>
}

/** Keeps each place showing its chat. */
export class Delivery {
  private readonly feeds = new Map<string, Feed>()
  private readonly pauses = new Map<string, NodeJS.Timeout>()
  private readonly activities = new Map<string, { state: string; at: number }>()
  private ticks?: NodeJS.Timeout
  private stopped = false

  constructor(private readonly parts: DeliveryParts) {}

  start(): void {
    const { journal, cards, copies, menus, places, outbox } = this.parts
    journal.on('grown', (chat) => places.showing(chat).forEach((place) => this.refresh(place)))
    // What the agent said before it asked goes out first.
    cards.on('change', (card) => copies.show(card, (place) => this.catchUp(place.key)))
    outbox.courier.on('refused', (row, reason) => this.makeUpFor(row, reason))
    outbox.courier.on('moved', (channel, from, to) => this.moveRoom(channel, from, to))
    menus.start()
    for (const place of places.behind()) this.catchUp(place.key)
    // Time passes in a status even when nothing happens.
    this.ticks = setInterval(
      () => this.feeds.forEach(({ stage }) => this.refresh(stage.place)),
      TICK_MS,
    )
  }

  /** Renders now what was to be rendered after a pause. */
  flush(): void {
    for (const key of this.pauses.keys()) this.catchUp(key)
  }

  stop(): void {
    this.stopped = true
    clearInterval(this.ticks)
    this.pauses.forEach((timer) => clearTimeout(timer))
  }

  /** Words for this place alone. The same subject is said only once. */
  tell(place: KnownPlace, subject: string, text: string, buttons?: Button[]): void {
    this.catchUp(place.key)
    this.parts.outbox.put(place, subject, { ...plain(text), buttons, offersCommands: true })
  }

  /** Makes a place show another chat: the turns that it has missed of it, or else the latest. */
  show(place: KnownPlace, chat: string, seen = false): void {
    const { journal, places, copies, cards } = this.parts
    this.catchUp(place.key)
    this.feeds.get(place.key)?.leave()
    this.feeds.delete(place.key)
    places.leave(place.key)
    const turn = journal.latest(chat, 'turn_start')?.seq ?? 1
    const prompt = journal.latest(chat, 'prompt')
    // Starting from a prompt that was sent during a turn would show the tail of that turn.
    const latest = Math.min(turn, prompt?.turn === null ? prompt.seq : turn) - 1
    const earliest = journal.latest(chat, 'turn_end', MISSED_TURNS)?.seq ?? 0
    const left = places.bookmark(place.key, chat) ?? latest
    const cursor = seen ? journal.lastSeq(chat) : Math.min(latest, Math.max(left, earliest))
    places.move(place.key, chat, cursor)
    this.catchUp(place.key)
    copies.repeat(place, cards.open(chat))
  }

  /** The places that show a deleted chat are told so, and begin a new one with their next message. */
  forget(chat: string): void {
    const { places } = this.parts
    for (const place of places.showing(chat)) {
      this.tell(
        place,
        `deleted:${chat}`,
        'This chat was deleted. Your next message begins a new one.',
      )
      this.feeds.get(place.key)?.leave()
      this.feeds.delete(place.key)
      places.move(place.key, null, 0)
    }
  }

  /** A room has a new id. Its chats, and what it has yet to be sent, go with it. */
  moveRoom(channel: string, from: string, to: string): void {
    const { db, places, chats, outbox } = this.parts
    if (from === to) return
    db.transaction(() => {
      for (const old of places.inRoom(channel, from)) {
        const next = places.note(channel, { ...old, room: to }, old.person ?? undefined)
        chats.moveOrigin(old.key, next.key)
        outbox.move(old, next)
        if (!next.chat) places.move(next.key, old.chat, old.cursor)
        places.move(old.key, null, 0)
        for (const { key } of [old, next]) this.catchUp(key)
      }
    })
  }

  /** At once if the place is quiet. While it is being sent to, rendering more often gains nothing. */
  private refresh(place: KnownPlace): void {
    if (this.stopped || this.pauses.has(place.key)) return
    const { channels, outbox } = this.parts
    const pauseMs = (this.feeds.get(place.key)?.renderMs ?? 0) * REST_PER_RENDER
    const quiet = channels.get(place.channel) && !outbox.courier.isBusy(place)
    if (quiet && pauseMs < RENDER_EVERY_MS) return void this.catchUp(place.key)
    const resume = (): void => {
      this.pauses.delete(place.key)
      this.catchUp(place.key)
    }
    this.pauses.set(place.key, setTimeout(resume, Math.max(pauseMs, RENDER_EVERY_MS)))
  }

  /** Returns false for the place of someone who has been taken off the lists, which shows no more. */
  private catchUp(key: string): boolean {
    const { db, places, people, outbox, channels, menus } = this.parts
    const place = places.get(key)
    const { chat } = place
    const allowed = isAdmitted(people, place)
    if (!chat || !allowed) {
      this.feeds.delete(key)
      if (chat) places.move(key, null, 0)
      return allowed
    }
    const channel = (): Channel | undefined => channels.get(place.channel)
    const feed = this.feeds.get(key) ?? new Feed({ place, chat, outbox, channel }, this.parts)
    const began = performance.now()
    const atRest = db.transaction(() => feed.catchUp())
    feed.renderMs = performance.now() - began
    if (atRest) this.feeds.delete(key)
    else this.feeds.set(key, feed)
    this.showActivity(feed)
    menus.follow(place, chat)
    return true
  }

  private showActivity({ stage, activity: state }: Feed): void {
    const { key } = stage.place
    const last = this.activities.get(key) ?? { state: 'idle', at: 0 }
    const due = state === 'working' && Date.now() - last.at > ACTIVITY_MS
    if (state === last.state && !due) return
    if (state === 'working' && this.parts.outbox.courier.isBusy(stage.place)) return
    if (state === 'idle') this.activities.delete(key)
    else this.activities.set(key, { state, at: Date.now() })
    // Only a courtesy, so a failure is of no account.
    Promise.try(() => stage.channel()?.activity?.(stage.place, state)).catch(() => undefined)
  }

  /** Nothing that a platform refuses as a stream or a file is lost without a word. */
  private makeUpFor({ kind, subject, place: key }: Row, reason: string): void {
    const { outbox, places, db } = this.parts
    const place = places.get(key)
    // As it is now: the turn may have gone on while it was being sent.
    const latest = db.get<Row>('SELECT * FROM outbox WHERE place = ? AND subject = ?', key, subject)
    if (!latest || kind === 'message') return
    if (kind === 'file') {
      const { name } = JSON.parse(latest.view) as Upload
      return outbox.put(place, refusalOf(subject), plain(`${name} could not be sent. ${reason}`))
    }
    const { done, markdown } = JSON.parse(latest.view) as Live
    outbox.markRefused(place, subject, refusalOf(subject))
    // Under the subject that the stretch itself uses, so that it is never said twice.
    if (done)
      outbox.put(place, subject.replace(':live:', ':said:'), {
        ...fromMarkdown(markdown),
        notify: true,
      })
    this.catchUp(key)
  }
}
