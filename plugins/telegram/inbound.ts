// Telegram's updates as the gateway's events.
import type { Message, Update, BotFullInfo } from 'grammy/types'
import type { Author, Inbound, Place } from '../../gateway/api.ts'
import { addresseeOf, isCommand, withoutAddress } from './address.ts'
import { toMessageId } from './client.ts'
import { filesOf, nameOf, nameOfOrigin, whyUnreadable, wordsOf } from './content.ts'

export const UPDATE_KINDS = [
  'message',
  'edited_message',
  'callback_query',
  'stopped_message_generation',
] as const

type Content = Pick<Inbound & { type: 'message' }, 'text' | 'quote' | 'files'>

/** Nothing for what is not the bot's business. */
export function toInbound(update: Update, me: BotFullInfo): Inbound | undefined {
  const key = `${me.id}:${update.update_id}`
  const press = update.callback_query
  if (press?.message && press.data !== undefined && !press.from.is_bot) {
    const from = authorOf(press.from)
    return { type: 'press', key, place: placeOf(press.message), from, data: press.data }
  }
  const stop = update.stopped_message_generation
  if (stop) {
    const place = placeOf({ ...stop, is_topic_message: true })
    // The update names nobody, but a private chat has the id of its person.
    return { type: 'message', key, place, from: authorOf(stop.chat), text: '/stop' }
  }
  const message = update.message ?? update.edited_message
  if (!message) return undefined
  const { chat, migrate_from_chat_id: from, migrate_to_chat_id: to } = message
  if (from ?? to) {
    const place = { room: String(to ?? chat.id), private: false }
    return { type: 'moved', key, place, formerly: String(from ?? chat.id) }
  }
  return fromMessage(message, key, me, message === update.edited_message)
}

function fromMessage(
  message: Message,
  key: string,
  me: BotFullInfo,
  edited: boolean,
): Inbound | undefined {
  const addressee = addresseeOf(message, me)
  // Answering another bot could go on for ever.
  if (addressee === 'other' || (message.from?.is_bot && !message.sender_chat)) return undefined
  const place = placeOf(message)
  // Whoever posts as a group or a channel has a placeholder in `from`, the same for everybody.
  const from = message.sender_chat ? undefined : message.from && authorOf(message.from)
  const replied = repliedTo(message)
  const replyTo = replied?.from?.id === me.id ? toMessageId(me.id, replied.message_id) : undefined
  const called = place.private || addressee === 'me' || replyTo !== undefined
  if (addressee === 'colleague' && !called) return undefined
  const event = { key, place, from, called }

  const hasWords = (message.text ?? message.caption) !== undefined
  if (edited) {
    // Telegram also reports changes that nobody made, and those have no date.
    if (!hasWords || !message.edit_date) return undefined
    const reason = 'An edit does not reach the agent. Send the change as a new message.'
    const once = `${me.id}:edit:${place.room}:${message.message_id}`
    return { ...event, key: once, type: 'unreadable', reason }
  }
  const reason = whyUnreadable(message)
  if (reason) return { ...event, type: 'unreadable', reason }
  if (!hasWords && !filesOf(message).length) return undefined
  // Dates are cut to whole seconds, which would put a quick answer before its card.
  const sentAt = Math.min(message.date * 1000 + 999, Date.now())
  return { ...event, type: 'message', ...contentOf(message, me), replyTo, sentAt }
}

function contentOf(message: Message, me: BotFullInfo): Content {
  const words = wordsOf(message)
  if (message.forward_origin) {
    const quote = words ? { text: words, by: nameOfOrigin(message.forward_origin) } : undefined
    return { text: '', quote, files: filesOf(message) }
  }
  const text = withoutAddress(words, me)
  // Only the sender's own voice is their prompt. Someone else's is a file like any other.
  const own = filesOf(message).map((file) => ({ ...file, voice: message.voice !== undefined }))
  const { quote, files = [] } = isCommand(text) ? {} : contextOf(message, me)
  const isBlank = !text && !quote && !own.length && !files.length
  // The bot's name alone asks for help.
  return { text: isBlank ? '/help' : text, quote, files: [...files, ...own] }
}

/** What a message replies to, or the part of that which its sender selected. */
function contextOf(message: Message, me: BotFullInfo): Omit<Content, 'text'> {
  const { quote: selected, external_reply: elsewhere } = message
  const replied = repliedTo(message)
  const isMine = replied?.from?.id === me.id
  // In a group a reply is how one calls the bot, and seldom a way to point at its words.
  if (isMine && !selected && message.chat.type !== 'private') return {}
  const origin = elsewhere?.origin ?? replied?.forward_origin
  const sender = replied?.sender_chat ?? replied?.from
  const by = origin ? nameOfOrigin(origin) : sender && nameOf(sender)
  const text = selected ? wordsOf(selected) : wordsOf(replied ?? {})
  return {
    quote: text ? { text, by } : undefined,
    files: selected?.is_manual ? [] : filesOf(replied ?? { ...elsewhere, chat: undefined }),
  }
}

/** Every message in a topic claims to be a reply to the one that began it. */
function repliedTo({ reply_to_message: replied }: Message): Message['reply_to_message'] {
  return replied?.forum_topic_created ? undefined : replied
}

function placeOf(message: Pick<Message, 'chat' | 'is_topic_message' | 'message_thread_id'>): Place {
  const { chat, is_topic_message, message_thread_id } = message
  // A chain of replies has a thread id too, and is no topic.
  const thread = is_topic_message ? message_thread_id?.toString() : undefined
  return { room: String(chat.id), thread, private: chat.type === 'private' }
}

function authorOf(who: { id: number; first_name: string; last_name?: string }): Author {
  return { id: String(who.id), name: nameOf(who) }
}
