import type { Person } from '../../access/people.ts'
import type { Place } from '../../delivery/contract.ts'
import type { Card, Pick } from '../events.ts'

/** One use of a command. */
export interface Call {
  /** What follows the command's name, trimmed. */
  args: string
  person: Person
  /** The place that it came from. There is none for a browser or a script. */
  place?: Place & { key: string; channel: string }
  /** The chat that the sender is looking at. A place has none until it needs one. */
  current: string | undefined
  /** That chat, which is begun if need be. */
  chat(): string
  /** Plain text, for the sender's place alone, with any buttons. */
  reply: (text: string, picks?: Pick[]) => void
  /** Queues a prompt of the sender's for a turn of its own: as people see it, and as the agent reads it. */
  prompt(text: string, forAgent: string): void
  /** Puts open cards before the sender again, where they can scroll out of sight. By default, the chat's. */
  repeatCards(cards?: Card[]): void
  /** Replies, and takes the sender to another chat. `seen` says that they know all that is in it. */
  goTo(chat: string, text: string, seen?: boolean): void
}

export interface Command {
  /** Lower case, without the slash. */
  name: string
  /** What may follow it, such as `[name]`. */
  usage?: string
  summary: string
  /** Starts before the sender's next message is looked at. An error's message is the reply. */
  run(call: Call): void | Promise<void>
  /** The label of a button for it on a turn's receipt, if it applies to this chat. */
  onReceipt?(chat: string): Promise<string | undefined>
  /** Called at the next start, if the gateway died while it ran in this chat. */
  recover?(chat: string): void
}
