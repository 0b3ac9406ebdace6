import type { InlineKeyboardMarkup } from 'grammy/types'
import type { Button, MessageId, Place, View } from '../../gateway/api.ts'
import { fromMessageId, toMessageId, type Client } from './client.ts'
import { entitiesOf } from './entities.ts'
import { says, throwForOutbox } from './errors.ts'

const STYLES = { allow: 'success', deny: 'danger' } as const
/** A phone shortens labels that share a row, so only this many characters do. */
const ROW_CHARS = 24

export async function send(
  client: Client,
  to: Place,
  view: View,
  replace?: MessageId,
): Promise<MessageId> {
  const earlier = replace ? fromMessageId(client.botId, replace) : undefined
  const number = await withPlainFallback(view, (shown) => deliver(client, to, shown, earlier))
  return toMessageId(client.botId, number)
}

/** Formatting is never worth a message, so if Telegram refuses that, the text goes without it. */
export function withPlainFallback<Result>(
  view: View,
  attempt: (view: View) => Promise<Result>,
): Promise<Result> {
  return attempt(view)
    .catch((error: unknown) => {
      if (!says(error, /entit|url/i)) throw error
      return attempt({ ...view, spans: [] })
    })
    .catch(throwForOutbox)
}

export async function showTyping({ api }: Client, to: Place): Promise<void> {
  await api.sendChatAction(to.room, 'typing', threadOf(to))
}

async function deliver({ api }: Client, to: Place, view: View, earlier?: number): Promise<number> {
  const content = {
    entities: entitiesOf(view),
    reply_markup: keyboardOf(view.buttons),
    // Telegram would fetch the link, and that alone can carry data out of the sandbox.
    link_preview_options: { is_disabled: true },
  }
  if (earlier !== undefined) {
    try {
      await api.editMessageText(to.room, earlier, view.text, content)
      return earlier
    } catch (error) {
      if (says(error, /message is not modified/)) return earlier
      if (!says(error, /to edit not found|can't be edited|MESSAGE_ID_INVALID/)) throw error
    }
  }
  const options = { ...content, ...threadOf(to), disable_notification: !view.notify }
  return (await api.sendMessage(to.room, view.text, options)).message_id
}

export function threadOf({ thread }: Place): { message_thread_id?: number } {
  return thread ? { message_thread_id: Number(thread) } : {}
}

function keyboardOf(buttons: Button[]): InlineKeyboardMarkup | undefined {
  if (!buttons.length) return undefined
  const keys = buttons.map(({ label, data, effect }) => ({
    text: label,
    callback_data: data,
    style: effect && STYLES[effect],
  }))
  const oneRow =
    keys.length <= 3 && keys.every(({ text }) => text.length * keys.length <= ROW_CHARS)
  return { inline_keyboard: oneRow ? [keys] : keys.map((key) => [key]) }
}
