// How people call the bot.
import type { Message, BotFullInfo } from 'grammy/types'

/** Whom a message names: by the command that begins it, a mention of the bot, or one that begins it. */
export function addresseeOf(
  message: Message,
  { username = '' }: BotFullInfo,
): 'me' | 'other' | 'colleague' | undefined {
  if (message.forward_origin) return undefined
  const text = message.text ?? message.caption ?? ''
  const names = (message.entities ?? message.caption_entities ?? []).map(
    ({ type, offset, length }) => {
      const [, name = username] = text.slice(offset, offset + length).split('@')
      return { type, offset, isMine: name.toLowerCase() === username.toLowerCase() }
    },
  )
  const command = names.find(({ type, offset }) => type === 'bot_command' && !offset)
  if (command) return command.isMine ? 'me' : 'other'
  if (names.some(({ type, isMine }) => type === 'mention' && isMine)) return 'me'
  return names.some(({ type, offset }) => type.endsWith('mention') && !offset)
    ? 'colleague'
    : undefined
}

/** Takes the bot's name off a command and off either end. */
export function withoutAddress(text: string, { username = '' }: BotFullInfo): string {
  return (
    text
      .replace(new RegExp(`^@${username}\\b[,:]?\\s*|\\s@${username}\\s*$`, 'gi'), '')
      .replace(new RegExp(`^(/[\\w-]+)@${username}\\b`, 'i'), '$1')
      // A link to the bot arrives as /start and whatever the link carried.
      .replace(/^\/start\s*$/i, '/help')
      .replace(/^\/start(?=\s+[\w-]+$)/i, '/pair')
  )
}

/** Whether text has the form of a command, which a path does not. */
export function isCommand(text: string): boolean {
  return /^\/[a-z][\w-]*(\s|$)/i.test(text)
}
