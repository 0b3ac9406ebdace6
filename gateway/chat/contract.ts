import type { Person } from '../access/people.ts'
import type { Workspace } from '../workspace/contract.ts'
import type { Author, ChatSummary, JournalEvent } from './events.ts'

/** What a plugin can do with chats. The caller checks who it is that asks. */
export interface ChatDesk {
  open(): string
  /** The most recently active first, from after the chat `after`. */
  list(filter: { after?: string; limit: number }): ChatSummary[]
  /** With the number of its latest event. */
  get(id: string): ChatSummary & { seq: number }
  /** A prompt or a command, stored by the time that this returns. A repeated `key` is ignored. */
  send(id: string, person: Person, text: string, key?: string): void
  /** The journal after a cursor and then live, a page at a time. */
  follow(id: string, after: number, signal: AbortSignal): AsyncIterable<JournalEvent[]>
  /** The chats whose summaries change from now on. */
  watch(signal: AbortSignal): AsyncIterable<ChatSummary[]>
  export(id: string): string
  workspace(id: string): Promise<Workspace>
  /** Sends a file of the chat's workspace to wherever the chat is shown. */
  sendFile(id: string, path: string, by: Author): Promise<void>
}
