// An album, a long paste and a forward with its comment each arrive as several messages.
import type { Message, Update } from 'grammy/types'
import type { Inbound } from '../../gateway/api.ts'
import { isCommand } from './address.ts'

/** Telegram Desktop cuts a paste at the best break in the second half of 4,096 characters. */
const CUT_FROM_CHARS = 2000
/** Dates have whole seconds, so those of neighbours can differ by one. */
const APART_SECONDS = 1

export class Pieces {
  /** The messages of the last moments that called the bot in a group. */
  private calling: Message[] = []

  /**
   * Marks a piece, and drops a group's talk that is not for the bot. `later` are the updates that
   * have been fetched with this one: no message is held back to see what follows.
   */
  link(
    event: Inbound | undefined,
    message: Message | undefined,
    later: Update[],
  ): Inbound | undefined {
    const linked = event?.type === 'message' && message ? this.mark(event, message, later) : event
    return linked?.called === false && !linked.place.thread ? undefined : linked
  }

  private mark(event: Inbound & { type: 'message' }, message: Message, later: Update[]): Inbound {
    // Only the first piece names the bot.
    const called = event.called || this.calling.some((earlier) => continues(earlier, message))
    this.calling = this.calling.filter(({ date }) => date >= message.date - APART_SECONDS)
    if (isCommand(event.text) && !event.files?.length) return event
    if (called && !event.place.private) this.calling.push(message)

    const piece =
      message.media_group_id !== undefined ||
      message.forward_origin !== undefined ||
      mayBeCut(message) ||
      later.some(({ message: next }) => next && continues(message, next))
    return { ...event, called, piece }
  }
}

function continues(earlier: Message, next: Message): boolean {
  const inSameBreath =
    next.chat?.id === earlier.chat.id &&
    next.from?.id === earlier.from?.id &&
    topicOf(next) === topicOf(earlier) &&
    next.date - earlier.date <= APART_SECONDS
  const inAlbum = next.media_group_id && next.media_group_id === earlier.media_group_id
  return inSameBreath && Boolean(inAlbum || next.forward_origin || mayBeCut(earlier))
}

/** A reply to a card is its answer, however long, and a piece would answer nothing. */
function mayBeCut({ text = '', reply_to_message: replied }: Message): boolean {
  return text.length >= CUT_FROM_CHARS && !replied?.reply_markup
}

function topicOf({ is_topic_message, message_thread_id }: Message): number | undefined {
  return is_topic_message ? message_thread_id : undefined
}
