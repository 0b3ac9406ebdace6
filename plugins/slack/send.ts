import { setTimeout as sleep } from 'node:timers/promises'
import {
  messageOf,
  Refusal,
  type Host,
  type MessageId,
  type Place,
  type View,
} from '../../gateway/api.ts'
import { messageFor } from './blocks.ts'
import { CardOrder } from './card-order.ts'
import type { Client } from './client.ts'
import type { Commands } from './commands.ts'
import { declined } from './errors.ts'

/** A little longer than a card's change waits for its room. */
const VERDICT_MS = 1300
const GONE = ['message_not_found', 'cant_update_message', 'edit_window_closed']

interface Press {
  message: MessageId
  words: string
  shown: boolean
}

/** Posts and changes messages. */
export class Sender {
  readonly order = new CardOrder()
  /** Messages with buttons, whose changes go before those of a status. */
  private readonly cards = new Set<MessageId>()
  private readonly presses = new Set<Press>()

  constructor(
    private readonly host: Host,
    private readonly client: Client,
    private readonly commands: Commands,
  ) {}

  async send(to: Place, given: View, replace?: MessageId): Promise<MessageId> {
    const view = given.offersCommands ? { ...given, text: this.commands.write(given.text) } : given
    for (const press of this.presses) {
      press.shown ||= press.message === replace && view.text.includes(press.words)
    }
    const message = await this.deliver(to, view, replace).catch((error: unknown) => {
      if (error instanceof Refusal) this.host.report(error.message)
      if (!declined(error, 'invalid_blocks', 'msg_blocks_too_long')) throw error
      return this.deliver(to, { ...view, spans: [] }, replace)
    })
    if (view.buttons.length) this.cards.add(message)
    else this.cards.delete(message)
    return message
  }

  /** Slack has no toast. A press that worked shows on its card, and others get a private note. */
  async answerPress(to: Place, message: MessageId, user: string, words: string): Promise<void> {
    const press = { message, words, shown: false }
    this.cards.add(message)
    this.presses.add(press)
    await sleep(VERDICT_MS, undefined, { ref: false })
    this.presses.delete(press)
    if (press.shown) return
    const text = this.commands.write(words)
    const content = messageFor({ text, spans: [], buttons: [], notify: false })
    await this.client
      .call('chat.postEphemeral', { channel: to.room, thread_ts: to.thread, user, ...content })
      .catch((error: unknown) => this.host.log.warn(`A press got no answer: ${messageOf(error)}`))
  }

  private async deliver(to: Place, view: View, ts?: MessageId): Promise<MessageId> {
    const content = { channel: to.room, parse: 'none' as const, ...messageFor(view) }
    if (ts) {
      try {
        const urgency = view.notify || this.cards.has(ts) ? 'urgent' : 'routine'
        await this.client.call('chat.update', { ...content, ts }, urgency)
        return ts
      } catch (error) {
        if (!declined(error, ...GONE)) throw error
      }
    }
    const posted = this.client.call('chat.postMessage', {
      ...content,
      thread_ts: to.thread,
      mrkdwn: false,
      // Slack would fetch a link, and that alone can carry data out of the sandbox.
      unfurl_links: false,
      unfurl_media: false,
    })
    if (view.buttons.length) this.order.note(to, posted)
    return (await posted).ts ?? ''
  }
}
