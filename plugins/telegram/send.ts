import { GrammyError } from 'grammy'
import type { InlineKeyboardMarkup } from 'grammy/types'
import { SendError, type Button, type MessageId, type Place, type View } from '../../gateway/api.ts'
import { fromMessageId, toMessageId, type Client } from './client.ts'
import { entitiesOf } from './entities.ts'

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
  try {
    const number = await deliver(client, to, view, earlier).catch((error: unknown) => {
      if (!says(error, /entit|url/i)) throw error
      return deliver(client, to, { ...view, spans: [] }, earlier)
    })
    return toMessageId(client.botId, number)
  } catch (error) {
    throw error instanceof GrammyError ? toSendError(error) : error
  }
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

function threadOf({ thread }: Place): { message_thread_id?: number } {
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

function says(error: unknown, words: RegExp): boolean {
  return error instanceof GrammyError && error.error_code === 400 && words.test(error.description)
}

/** Other errors, a wrong token among them, may pass, so the message is kept for another try. */
function toSendError(error: GrammyError): Error {
  const { error_code: code, description, parameters } = error
  if (code === 429) return new SendError(description, (parameters.retry_after ?? 5) * 1000)
  return code === 400 || code === 403 ? new SendError(description) : error
}
