import type { Author } from '../chat/events.ts'

/** Where people see a chat. */
export interface Place {
  /** The conversation on the platform. Its threads share one rate limit. */
  room: string
  thread?: string
  /** Whether only one person can see it. */
  private: boolean
}

export type MessageId = string

/** A stretch of formatting. Offsets count UTF-16 units; spans may nest, but never cross. */
export type Span = { start: number; end: number } & (
  | { style: 'bold' | 'italic' | 'strike' | 'code' | 'quote' }
  | { style: 'block'; language?: string }
  | { style: 'link'; url: string }
)

/** Text with its formatting kept beside it, so that nothing in it is ever read as markup. */
export interface RichText {
  text: string
  spans: Span[]
}

export interface Button {
  label: string
  /** Comes back with a press. At most 32 ASCII characters. */
  data: string
  effect?: 'allow' | 'deny'
}

/** One message. It is within the channel's limits, and its text is never blank. */
export interface View extends RichText {
  buttons: Button[]
  /** Whether its arrival is worth a sound. */
  notify: boolean
  /** Whether the commands in its text are Postern's own words, and so may be made tappable. */
  offersCommands?: boolean
}

export type Inbound = {
  /** The same each time that the platform delivers this event, and for no other. */
  key: string
  place: Place
  /** The platform's own id for the sender, without the channel's name. None if it is hidden. */
  from?: Author
  /** False for talk in a shared thread that was not aimed at the bot. */
  called?: boolean
} & (
  | { type: 'message'; text: string; replyTo?: MessageId }
  | { type: 'press'; data: string }
  /** Something that cannot be passed on. `reason` tells the sender why. */
  | { type: 'unreadable'; reason: string }
)

/**
 * Resolves once the event is stored, and never waits for a turn. A press gets words to show, at
 * most 200 characters of them. If it rejects, nothing was stored: give it the event again later.
 */
export type Receive = (event: Inbound) => Promise<string | undefined>

/** A chat platform. It only translates: access, commands, splitting and pacing are the gateway's. */
export interface Channel {
  /** The prefix of its people's ids. */
  name: string
  limits: {
    chars: number
    /** A link counts once for every 100 characters of its address. */
    spans: number
    buttons: number
    sendEveryMs: number
    /** For places that are not private. */
    groupSendEveryMs: number
  }
  /** Runs until the host's signal aborts. If it fails, the plugin is restarted. */
  listen(receive: Receive): Promise<void>
  /** Sends a message, or changes an earlier one. Any failure but a `SendError` is tried again. */
  send(to: Place, view: View, replace?: MessageId): Promise<MessageId>
  /** Shows for a few seconds that the agent is at work. */
  typing?(to: Place): Promise<void>
}

/** The platform's refusal of a message: for now if it says when to retry, otherwise for good. */
export class SendError extends Error {
  override readonly name = 'SendError'

  constructor(
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message)
  }
}
