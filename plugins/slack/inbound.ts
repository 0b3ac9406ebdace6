// Slack's events as the gateway's.
import type { BlockButtonAction } from '@slack/bolt'
import type { Attachment, Author, Inbound, Place } from '../../gateway/api.ts'
import type { Commands } from './commands.ts'
import type { Names } from './names.ts'
import { asTyped, mentionedIn } from './typed.ts'

/** The rest tell of joins, topics, deletions and the like. */
const SPOKEN = [undefined, 'file_share', 'thread_broadcast', 'me_message']
const NAMES_PER_MESSAGE = 10

interface SlackFile {
  name?: string
  mimetype?: string
  size?: number
  subtype?: string
  url_private_download?: string
}

/** What is read of `message`, `app_mention` and `agent_session_stopped`. */
export interface SlackEvent {
  type: string
  subtype?: string
  channel: string
  user?: string
  bot_id?: string
  ts: string
  event_ts: string
  thread_ts?: string
  text?: string
  files?: SlackFile[]
  attachments?: { is_share?: boolean; text?: string; author_name?: string }[]
  edited?: object
  message?: SlackEvent
  previous_message?: SlackEvent
}

export interface Reader {
  /** The bot's own user id. */
  me: string
  names: Names
  commands: Commands
}

/** Whose names an event needs. */
export function peopleIn({ user, bot_id, text = '' }: SlackEvent): string[] {
  return user && !bot_id ? [user, ...mentionedIn(text)].slice(0, NAMES_PER_MESSAGE) : []
}

/** Nothing for what is not the bot's business. */
export function fromEvent(event: SlackEvent, reader: Reader): Inbound | undefined {
  if (event.subtype === 'message_changed') return fromEdit(event, reader)
  // Answering another bot could go on for ever.
  if (!event.user || event.bot_id || event.user === reader.me) return undefined
  const place = placeOf(event.channel, event)
  const from = authorOf(event.user, reader.names)
  if (event.type === 'agent_session_stopped') {
    const key = `stop:${event.channel}:${event.event_ts}`
    return { type: 'message', key, place, from, text: '/stop' }
  }
  if (event.type !== 'message' && event.type !== 'app_mention') return undefined
  if (!SPOKEN.includes(event.subtype)) return undefined

  // A mention comes twice, in either order. Both twins become the same event, with one key.
  const called = place.private || event.type === 'app_mention' || mentions(event, reader.me)
  // What begins with another's name is talk between colleagues.
  if (!called && (!event.thread_ts || event.text?.trimStart().startsWith('<@'))) return undefined
  const key = `said:${event.channel}:${event.ts}`
  const content = contentOf(event, reader)
  if (content) return { type: 'message', key, place, from, called, ...content }
  const reason = 'That message has no text or file that Postern can read. Send text instead.'
  return { type: 'unreadable', key, place, from, called, reason }
}

export function fromPress(press: BlockButtonAction, names: Names): Inbound | undefined {
  const { channel, message, user, actions } = press
  const [action] = actions
  if (!channel || !message || !action?.value) return undefined
  return {
    type: 'press',
    key: `press:${user.id}:${action.action_ts}`,
    place: placeOf(channel.id, message),
    from: authorOf(user.id, names),
    data: action.value,
  }
}

function contentOf(
  event: SlackEvent,
  { me, names, commands }: Reader,
): Pick<Inbound & { type: 'message' }, 'text' | 'files' | 'quote'> | undefined {
  const read = (text: string): string => asTyped(text, (id) => names.of(id)).trim()
  const whole = (event.text ?? '').trim()
  const name = `<@${me}(?:\\|[^<>]*)?>`
  const bare = whole.replace(new RegExp(`^${name}[,:]?|${name}$`, 'g'), '')
  const text = commands.read(read(bare), bare !== whole)
  const files = event.files?.length ? event.files.map(attachmentOf) : undefined
  const shared = event.attachments?.find(({ is_share }) => is_share)
  const quote = shared?.text ? { text: read(shared.text), by: shared.author_name } : undefined
  if (text || files || quote) return { text, files, quote }
  // The bot's name alone asks for help.
  return whole ? { text: '/help' } : undefined
}

function fromEdit(event: SlackEvent, { me, names }: Reader): Inbound | undefined {
  const { channel, message: now, previous_message: before } = event
  // Previews and replies change a message too.
  if (!now?.user || now.bot_id || !now.edited || !before || now.text === before.text)
    return undefined
  const place = placeOf(channel, now)
  // An edit that adds the bot's name also comes as a mention, and runs.
  if (!place.private && mentions(now, me) && !mentions(before, me)) return undefined
  return {
    type: 'unreadable',
    key: `edit:${channel}:${now.ts}`,
    place,
    from: authorOf(now.user, names),
    called: place.private,
    reason: 'An edit does not reach the agent. Send the change as a new message.',
  }
}

function attachmentOf(file: SlackFile): Attachment {
  return {
    name: file.name ?? 'file',
    type: file.mimetype,
    bytes: file.size,
    voice: file.subtype === 'slack_audio',
    source: file.url_private_download ?? '',
  }
}

/** A message outside a thread begins one. */
function placeOf(channel: string, { ts, thread_ts }: { ts: string; thread_ts?: string }): Place {
  return { room: channel, thread: thread_ts ?? ts, private: channel.startsWith('D') }
}

function authorOf(id: string, names: Names): Author {
  return { id, name: names.of(id) }
}

function mentions({ text = '' }: SlackEvent, me: string): boolean {
  return mentionedIn(text).includes(me)
}
