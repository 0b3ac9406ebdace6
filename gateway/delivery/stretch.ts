import type { Item } from '../chat/transcript.ts'
import type { Channel, Live, RichText } from './contract.ts'
import { fromMarkdown } from './markdown.ts'
import type { Outbox } from './outbox.ts'
import type { KnownPlace } from './places.ts'
import { callsOf, hasRun, planOf, statusOf, taskOf, workingFor } from './progress.ts'
import { join, split, Writer } from './rich-text.ts'

/** A turn that has nothing to show yet gets a sign of life after this long. */
const SILENCE_MS = 3000
/** An answer of more messages than this also comes as a file. */
const MESSAGES_AS_FILE = 3
/** Room for the status below the text. */
const STATUS_ROOM = { chars: 1900, spans: 10 }
const TASKS = 40

/** Where a turn is shown. */
export interface Stage {
  place: KnownPlace
  chat: string
  outbox: Outbox
  channel(): Channel | undefined
}

/**
 * A turn from its start or its last card, to its end or its next. While it lasts it is one live
 * status, streamed if the platform can and edited if not. Then what was said goes out for good.
 */
export class Stretch {
  private markdown = ''
  private speaking?: Item
  private readonly own = new Set<Item>()
  private tail?: { length: number; rich: RichText }

  constructor(
    private readonly stage: Stage,
    /** The seq and time of the event that began it. */
    private readonly start: { seq: number; at: number; turn: number | null },
    private readonly forPerson: string | undefined,
  ) {}

  get turn(): number | null {
    return this.start.turn
  }

  /** The one edited message of the whole turn. */
  get statusSubject(): string {
    const { turn, seq } = this.start
    return `${this.stage.chat}:${turn === null ? `calls:${seq}` : `turn:${turn}`}`
  }

  addWords(item: Item, text: string): void {
    this.markdown += this.markdown && item !== this.speaking ? `\n\n${text}` : text
    this.speaking = item
  }

  addWork(item: Item): void {
    this.own.add(item)
  }

  /** `items` are those of the whole turn. */
  show(items: Item[], turnStartedAt: number): void {
    const { place, outbox } = this.stage
    const hasNews = this.markdown.trim() || hasRun([...this.own]) || planOf(items).length
    if (!hasNews && Date.now() - this.start.at < SILENCE_MS) return
    const streams = this.streaming() !== undefined
    const status = statusOf(items, workingFor(Date.now() - turnStartedAt, streams ? 15 : 60))
    const content = join(this.lastWords(), status)
    if (streams) outbox.putLive(place, this.subject('live'), this.live(items, content, false))
    else outbox.put(place, this.statusSubject, { ...content, soft: true })
  }

  /** Sends what was said, with `footer` below it. Returns whether the place has been told anything. */
  close(items: Item[], notify: boolean, footer = ''): boolean {
    const { place, outbox } = this.stage
    const live = this.subject('live')
    const streamed = outbox.dropUnsent(place, live) && this.streaming()?.keeps === true
    if (streamed)
      outbox.putLive(place, live, this.live(items, statusOf(items, footer || 'Done'), true))
    else outbox.forget(place, live)

    if (!this.markdown.trim()) return streamed
    const markdown = outbox.mask(this.markdown)
    if (!streamed) {
      const content = join(fromMarkdown(markdown), new Writer().styled({ style: 'italic' }, footer))
      outbox.put(place, this.subject('said'), { ...content, notify })
    }
    const isLong = markdown.length > MESSAGES_AS_FILE * outbox.limitsOf(place).chars
    if (isLong && this.stage.channel()?.files) {
      outbox.putFile(place, this.subject('file'), { name: 'answer.md', text: markdown })
    }
    return true
  }

  private streaming(): Channel['streaming'] {
    const { place, outbox } = this.stage
    const streaming = this.stage.channel()?.streaming
    const refused = outbox.has(place, refusalOf(this.subject('live')))
    return streaming?.offeredIn(place) && !refused ? streaming : undefined
  }

  private live(items: Item[], content: RichText, done: boolean): Live {
    const { outbox, place } = this.stage
    const [view = content] = split(content, outbox.limitsOf(place))
    return {
      id: this.start.seq,
      forPerson: this.forPerson,
      markdown: outbox.mask(this.markdown, !done),
      plan: planOf(items).slice(0, TASKS),
      calls: callsOf(this.own).slice(-TASKS).map(taskOf),
      view: { ...view, buttons: [], notify: false },
      done,
    }
  }

  /** As much of the end of what was said as fits in one message. */
  private lastWords(): RichText {
    const { outbox, place } = this.stage
    if (this.tail?.length !== this.markdown.length) {
      const { chars, spans } = outbox.limitsOf(place)
      const room = {
        chars: Math.max(chars - STATUS_ROOM.chars, chars / 4),
        spans: Math.max(spans - STATUS_ROOM.spans, 1),
      }
      const parts = split(fromMarkdown(outbox.mask(this.markdown, true)), room)
      const cut = new Writer().add(parts.length > 1 ? '…' : '')
      this.tail = { length: this.markdown.length, rich: join(cut, parts.at(-1) ?? cut) }
    }
    return this.tail.rich
  }

  private subject(kind: string): string {
    return `${this.stage.chat}:${kind}:${this.start.seq}`
  }
}

/** The subject that marks a stream as refused. */
export function refusalOf(liveSubject: string): string {
  return `${liveSubject}:refused`
}
