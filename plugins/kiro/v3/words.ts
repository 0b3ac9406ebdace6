import type { Update } from '../../../gateway/api.ts'
import { MarkerFilter } from './marker.ts'

export type Said = Update & { type: 'text' | 'thought' }

/** Keeps steering markers out of what the agent and each of its subagents say. */
export class Words {
  private readonly speakers = new Map<string | undefined, { last: Said; filter: MarkerFilter }>()

  filter(said: Said): Update[] {
    const { last } = this.speakers.get(said.parent) ?? {}
    const continues = last?.type === said.type && last.messageId === said.messageId
    const rest = continues ? [] : this.flush(said.parent)
    const speaker = this.speakers.get(said.parent) ?? { last: said, filter: new MarkerFilter() }
    this.speakers.set(said.parent, speaker)
    const text = speaker.filter.push(said.text)
    return text ? [...rest, { ...said, text }] : rest
  }

  /** One speaker's message has ended. */
  flush(parent: string | undefined): Update[] {
    const speaker = this.speakers.get(parent)
    this.speakers.delete(parent)
    const text = speaker?.filter.flush()
    return speaker && text ? [{ ...speaker.last, text }] : []
  }

  flushAll(): Update[] {
    return [...this.speakers.keys()].flatMap((parent) => this.flush(parent))
  }
}
