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

/** A call, or a step of the agent's plan. */
export interface Task {
  id: string
  title: string
  status: 'pending' | 'in_progress' | 'completed' | 'failed'
}

/**
 * A stretch of a turn while it happens: from its start or its last card, to its end or its next.
 * Each one holds all that came before it in the stretch, so any of them may be skipped.
 */
export interface Live {
  /** The same throughout the stretch, and never zero. */
  id: number
  /** Who is being answered, by the platform's id, if they are on this platform. */
  forPerson?: string
  /** What the agent has said. It only ever grows at its end. */
  markdown: string
  plan: Task[]
  calls: Task[]
  /** The end of what was said, the current call and the time taken, within the channel's limits. */
  view: View
  /** Whether this is the last. One that is not comes again every 20 s at least. */
  done: boolean
}

/** A platform's own way to show a turn as it happens. Without one, a message is edited. */
export interface Streaming {
  /** Whether what was streamed stays as the answer. If not, the answer follows as a message. */
  keeps: boolean
  offeredIn(place: Place): boolean
  /**
   * Returns whatever it needs to go on, which is stored and handed back as `state`, after a restart
   * too. A `SendError` with no time to retry means that this stretch is shown by messages instead.
   */
  show(to: Place, live: Live, state?: string): Promise<string>
}

/** A file that someone has sent. It is fetched only when its message is about to run. */
export interface Attachment {
  /** As the sender chose it. The gateway makes it safe. */
  name: string
  type?: string
  bytes?: number
  /** A voice note, which becomes the prompt. */
  voice?: boolean
  /** What `download` needs. It is stored, so it must hold no token. */
  source: string
}

export interface Files {
  maxBytes: { download: number; upload: number }
  /** Throw a `Refusal` for a file that will never come. After any other error the message is kept. */
  download(file: Attachment, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>>
  /** Fails as `send` does. */
  upload(to: Place, file: { name: string; content: Uint8Array }): Promise<MessageId>
}

export type Inbound = {
  /** The same each time that the platform delivers this event, and for no other. */
  key: string
  place: Place
  /** By the platform's own id, without the channel's name. Nobody if the sender is hidden. */
  from?: Author
  /** False for talk in a shared thread that was not aimed at the bot. */
  called?: boolean
} & (
  | {
      type: 'message'
      /** Commands begin with a slash, however the platform has them typed. Blank only with `files` or `quote`. */
      text: string
      /** When it was sent, in milliseconds. It answers no card that arrived later. */
      sentAt?: number
      replyTo?: MessageId
      /** Someone else's words that it replies to or forwards. They are context, and never a command. */
      quote?: { text: string; by?: string }
      files?: Attachment[]
      /** Whether it may be one piece of an album or a long paste. Pieces that follow closely join it. */
      piece?: boolean
    }
  | { type: 'press'; data: string }
  /** Something that cannot be passed on. `reason` tells the sender why. */
  | { type: 'unreadable'; reason: string }
  /** The platform has given the room `formerly` the id that `place` has. */
  | { type: 'moved'; formerly: string }
)

/**
 * Resolves once the event is stored, and never waits for a turn. A press gets words to show to
 * whoever pressed, of 200 characters at most.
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
    /** Across all places. Cards and answers go before the rest. */
    sendsPerSecond?: number
  }
  /** Runs until the host's signal aborts. If it fails, the plugin is restarted. */
  listen(receive: Receive): Promise<void>
  /** Sends a message, or changes an earlier one. Any failure but a `SendError` is tried again. */
  send(to: Place, view: View, replace?: MessageId): Promise<MessageId>
  streaming?: Streaming
  files?: Files
  /** Says that the agent is at work, every few seconds, and once that it is waiting or done. */
  activity?(to: Place, state: 'working' | 'waiting' | 'idle'): Promise<void>
  /** Sets the menu of commands: everywhere, or for one room whose agent has commands of its own. */
  menu?(commands: { name: string; description: string }[], room?: Place): Promise<void>
}

/** The platform's refusal of a message: for now if it says when to retry, otherwise for good. */
export class SendError extends Error {
  override readonly name = 'SendError'

  constructor(
    message: string,
    readonly retryAfterMs?: number,
    readonly details: {
      /** Only this message has to wait, and the rest of its room need not. */
      alone?: boolean
      /** The room has another id now, and the message goes there. */
      movedTo?: string
    } = {},
  ) {
    super(message)
  }
}
