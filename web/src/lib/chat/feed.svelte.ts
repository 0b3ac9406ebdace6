import { SvelteMap } from 'svelte/reactivity'
import { api, chatPath, isStatus } from '../api.ts'
import {
  applyEvent,
  emptyTranscript,
  type ChatSummary,
  type JournalEvent,
  type Transcript,
} from '../gateway.ts'
import { Stream } from '../stream.svelte.ts'

/** One chat's journal, followed by cursor and folded into a transcript once a frame. */
export class Feed {
  /** Unknown until the history is all here, so that a chat appears at once and at its end. */
  transcript = $state<Transcript>()
  summary = $state.raw<ChatSummary>()
  missing = $state(false)
  /** The position in the transcript of each card that waits for an answer. */
  readonly openCards = new SvelteMap<string, number>()

  /** Folded outside Svelte, which then tracks only the items that are looked at. */
  private readonly history = emptyTranscript()
  private historyEnd = 0
  private cursor = 0
  private unapplied: JournalEvent[] = []

  readonly stream = new Stream<JournalEvent>({
    path: async () => {
      await this.readSummary()
      return `${chatPath(this.id)}/events?after=${this.cursor}`
    },
    receive: (event) => {
      this.cursor = event.seq
      if (this.unapplied.push(event) > 1) return
      // A hidden tab gets no frames.
      const soon = document.hidden ? setTimeout : requestAnimationFrame
      soon(() => this.apply())
    },
  })

  constructor(
    readonly id: string,
    private readonly notice: (event: JournalEvent) => void,
  ) {}

  private async readSummary(): Promise<void> {
    const summary = await api.chat(this.id).catch((error: unknown) => {
      this.missing = isStatus(error, 404)
      throw error
    })
    this.summary = summary
    this.historyEnd = summary.seq
    this.apply()
  }

  private apply(): void {
    const transcript = this.transcript ?? this.history
    for (const event of this.unapplied.splice(0)) {
      applyEvent(transcript, event)
      if (event.type === 'card') {
        const { id, state } = event.card
        if (state !== 'open') this.openCards.delete(id)
        else if (!this.openCards.has(id)) this.openCards.set(id, transcript.items.length - 1)
      }
      this.notice(event)
    }
    if (transcript.seq >= this.historyEnd) this.transcript ??= this.history
  }
}
