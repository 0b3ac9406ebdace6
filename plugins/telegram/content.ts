// What a message holds: words, a file, or something that Postern cannot read.
import type { Message, MessageOrigin } from 'grammy/types'
import type { Attachment } from '../../gateway/api.ts'
import { asTyped } from './typed.ts'

/** With the name for a file that has none. An animation is a document as well. */
const FILES = [
  ['document', 'file'],
  ['voice', 'voice.ogg'],
  ['audio', 'audio'],
  ['video', 'video.mp4'],
  ['video_note', 'video.mp4'],
] as const

const UNREADABLE: [keyof Message, string][] = [
  ['sticker', 'stickers'],
  ['location', 'locations'],
  ['contact', 'contacts'],
  ['poll', 'polls'],
  ['checklist', 'checklists'],
  ['story', 'stories'],
  ['dice', 'dice'],
  ['game', 'games'],
  ['invoice', 'invoices'],
  ['giveaway', 'giveaways'],
  ['paid_media', 'paid media'],
  ['rich_message', 'rich messages'],
]

type Content = Partial<Message>

export function wordsOf({ text, caption, entities, caption_entities }: Content): string {
  return asTyped(text ?? caption ?? '', entities ?? caption_entities)
}

/** The name and type come from the message, since `getFile` may lose them. */
export function filesOf(message: Content): Attachment[] {
  const photo = message.photo?.toSorted((one, other) => other.width - one.width)[0]
  if (photo) {
    return [
      { name: 'photo.jpg', type: 'image/jpeg', bytes: photo.file_size, source: photo.file_id },
    ]
  }
  return FILES.flatMap(([kind, unnamed]) => {
    const file: Message['document'] = message[kind]
    if (!file) return []
    const { file_name: name = unnamed, mime_type: type, file_size: bytes, file_id: source } = file
    return [{ name, type, bytes, source }]
  })
}

/** Nothing for a service message, such as a pin. */
export function whyUnreadable(message: Content): string | undefined {
  const [, what] = UNREADABLE.find(([field]) => field in message) ?? []
  return what && `Postern cannot read ${what}. Send text, a file or a voice note instead.`
}

export function nameOf(who: { first_name?: string; last_name?: string; title?: string }): string {
  return who.title ?? [who.first_name, who.last_name].filter(Boolean).join(' ')
}

export function nameOfOrigin(origin: MessageOrigin): string {
  if (origin.type === 'hidden_user') return origin.sender_user_name
  if (origin.type === 'user') return nameOf(origin.sender_user)
  return nameOf(origin.type === 'chat' ? origin.sender_chat : origin.chat)
}
