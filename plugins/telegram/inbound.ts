// Telegram's updates as the gateway's events.
import type { Message, Update, User, UserFromGetMe } from 'grammy/types'
import type { Author, Inbound, Place } from '../../gateway/api.ts'
import { toMessageId } from './client.ts'
import { asTyped } from './typed.ts'

export const UPDATE_KINDS = ['message', 'edited_message', 'callback_query'] as const

/** An animation also counts as a document, and a venue as a location, so the order matters. */
const UNREADABLE: [keyof Message, string][] = [
  ['photo', 'photos'],
  ['voice', 'voice messages'],
  ['video', 'videos'],
  ['video_note', 'videos'],
  ['animation', 'animations'],
  ['audio', 'audio'],
  ['document', 'files'],
  ['sticker', 'stickers'],
  ['location', 'locations'],
  ['contact', 'contacts'],
  ['poll', 'polls'],
  ['checklist', 'checklists'],
  ['story', 'stories'],
  ['dice', 'dice'],
  ['rich_message', 'rich messages'],
]

/** Nothing for what is not the bot's business. */
export function toInbound(update: Update, me: UserFromGetMe): Inbound | undefined {
  const key = `${me.id}:${update.update_id}`
  const press = update.callback_query
  if (press?.message && press.data !== undefined && !press.from.is_bot) {
    const from = authorOf(press.from)
    return { type: 'press', key, place: placeOf(press.message), from, data: press.data }
  }

  const message = update.message ?? update.edited_message
  // Answering another bot could go on for ever.
  if (!message || (message.from?.is_bot && !message.sender_chat)) return undefined
  const place = placeOf(message)
  // Whoever posts as a group or a channel has a placeholder in `from`, the same for everybody.
  const from = message.sender_chat ? undefined : message.from && authorOf(message.from)
  // Every message in a topic claims to be a reply to the one that began it.
  const replied = message.reply_to_message?.forum_topic_created
    ? undefined
    : message.reply_to_message
  const repliesToBot = replied?.from?.id === me.id
  const addressee = commandAddressee(message, me)
  if (addressee === 'other') return undefined
  const called = place.private || addressee === 'me' || repliesToBot || mentions(message, me)
  if (!called && !place.thread) return undefined

  const event = { key, place, from, called }
  if (update.edited_message) {
    // Telegram also reports changes that nobody made, and those have no date.
    if (!message.text || !message.edit_date) return undefined
    const reason = 'An edit does not reach the agent. Send the change as a new message.'
    const once = `${me.id}:edit:${place.room}:${message.message_id}`
    return { ...event, key: once, type: 'unreadable', reason }
  }
  if (message.text !== undefined) {
    const text = withoutAddress(asTyped(message.text, message.entities), me)
    const replyTo = repliesToBot ? toMessageId(me.id, replied.message_id) : undefined
    return { ...event, type: 'message', text, replyTo }
  }
  const [, what] = UNREADABLE.find(([field]) => field in message) ?? []
  const lost = message.caption ? 'neither this nor its caption reached' : 'this did not reach'
  const reason = `Postern cannot read ${what} yet, so ${lost} the agent. Send text instead.`
  return what ? { ...event, type: 'unreadable', reason } : undefined
}

function placeOf(message: Pick<Message, 'chat' | 'is_topic_message' | 'message_thread_id'>): Place {
  const { chat, is_topic_message, message_thread_id } = message
  // A chain of replies has a thread id too, and is no topic.
  const thread = is_topic_message ? message_thread_id?.toString() : undefined
  return { room: String(chat.id), thread, private: chat.type === 'private' }
}

function authorOf({ id, first_name, last_name }: User): Author {
  return { id: String(id), name: [first_name, last_name].filter(Boolean).join(' ') }
}

/** Whom the command that begins a message is for, if there is one. */
function commandAddressee(message: Message, me: UserFromGetMe): 'me' | 'other' | undefined {
  const command = message.entities?.find(({ type, offset }) => type === 'bot_command' && !offset)
  if (!command) return undefined
  const [, name = me.username] = (message.text ?? '').slice(0, command.length).split('@')
  return name.toLowerCase() === me.username.toLowerCase() ? 'me' : 'other'
}

function mentions(message: Message, me: UserFromGetMe): boolean {
  const text = message.text ?? message.caption ?? ''
  return (message.entities ?? message.caption_entities ?? []).some(
    ({ type, offset, length }) =>
      type === 'mention' &&
      text.slice(offset + 1, offset + length).toLowerCase() === me.username.toLowerCase(),
  )
}

/** Takes the bot's name off a command and off either end. The name alone asks for help. */
function withoutAddress(text: string, { username }: UserFromGetMe): string {
  const bare = text
    .replace(new RegExp(`^@${username}\\b[,:]?\\s*|\\s@${username}$`, 'gi'), '')
    .replace(new RegExp(`^(/\\w+)@${username}\\b`, 'i'), '$1')
  // A link to the bot arrives as /start and whatever the link carried.
  return !bare || /^\/start$/i.test(bare)
    ? '/help'
    : bare.replace(/^\/start(?=\s+[\w-]+$)/i, '/pair')
}
