import type { Journal } from '../chat/journal.ts'
import { applyEvent, emptyTranscript, type Item, type ItemOf } from '../chat/transcript.ts'
import type { Outbox } from './outbox.ts'
import type { KnownPlace, Places } from './places.ts'
import {
  echoContent,
  itemContent,
  onlyAsked,
  promptContent,
  statusContent,
  type Content,
} from './views.ts'

/**
 * Follows one chat's journal for one place, from the last moment at which the chat was at rest.
 * After a crash it reads from there again; the outbox knows which of those messages went out.
 */
export class Feed {
  /** How long it last took to catch up. */
  renderMs = 0
  private readonly transcript = emptyTranscript()

  constructor(
    readonly place: KnownPlace,
    private readonly chat: string,
    private readonly parts: { journal: Journal; outbox: Outbox; places: Places },
  ) {}

  /** Whether the agent is at work on something that nobody has been asked about. */
  get working(): boolean {
    const { turn, waiting, items } = this.transcript
    const asking = items.some((item) => item.type === 'card' && item.card.state === 'open')
    return !asking && (turn !== undefined || waiting.length > 0)
  }

  /** Brings the outbox up to date. Returns whether the chat is at rest, and this feed is done. */
  catchUp(): boolean {
    const { transcript, place } = this
    const changed = new Set<Item>()
    const after = Math.max(transcript.seq, place.cursor)
    for (const event of this.parts.journal.read(this.chat, after)) {
      const item = applyEvent(transcript, event)
      // A prompt belongs where it was read, and not where it was sent.
      if (item?.type === 'prompt') changed.delete(item)
      if (item) changed.add(item)
    }
    const statuses = new Set<number | null>()
    for (const item of changed) {
      if (/^(tool|plan|turn_end)$/.test(item.type) && !statuses.has(item.turn)) {
        statuses.add(item.turn)
        const subject = item.turn === null ? `calls:${place.cursor}` : `turn:${item.turn}`
        if (this.told(subject) || !onlyAsked(transcript, item.turn)) {
          this.put(subject, statusContent(transcript, item.turn))
        }
      }
      if (item.type === 'prompt') this.showPrompt(item)
      else this.put(`item:${item.seq}`, itemContent(item))
    }
    // One that was sent while the agent woke is news only once another's turn has begun.
    for (const prompt of transcript.waiting) if (!changed.has(prompt)) this.showPrompt(prompt)

    // An agent may also speak outside a turn, and then only the next event ends its message.
    const speaking = Object.keys(transcript.growing).length > 0
    if (transcript.turn || transcript.waiting.length || speaking) return false
    this.parts.places.move(place.key, this.chat, Math.max(after, transcript.seq))
    return true
  }

  private showPrompt(prompt: ItemOf<'prompt'>): void {
    const subject = `item:${prompt.seq}`
    if (prompt.place !== this.place.key) {
      const read = prompt.state === 'started' || prompt.state === 'joined'
      if (read && !this.cameOfCard(prompt)) this.put(subject, echoContent(prompt))
      return
    }
    const delayed = prompt.state === 'queued' ? !!this.transcript.turn : prompt.state !== 'started'
    if (delayed || this.told(subject)) this.put(subject, promptContent(prompt))
  }

  /** Such as the reason for a Deny that was given in this app. The card's verdict has said it. */
  private cameOfCard({ place, author }: ItemOf<'prompt'>): boolean {
    if (place || !author.id.startsWith(`${this.place.channel}:`)) return false
    return this.transcript.items.some(
      (item) => item.type === 'card' && item.card.answer?.by.id === author.id,
    )
  }

  private told(subject: string): boolean {
    return this.parts.outbox.placesWith(`${this.chat}:${subject}`).includes(this.place.key)
  }

  private put(subject: string, content: Content | undefined): void {
    if (content) this.parts.outbox.put(this.place, `${this.chat}:${subject}`, content)
  }
}
