import { until } from '../../support/until.ts'
import { withFound } from './text.ts'

export function buttonsOf(message) {
  return message.reply_markup?.inline_keyboard.flat() ?? []
}

/** A person with Telegram open on one chat or topic. Messages are live: an edit changes them. */
export class User {
  constructor(server, from, room, thread) {
    Object.assign(this, { server, from, room, thread })
  }

  /** The same person in a group or a topic. */
  in(place) {
    return new User(this.server, this.from, place.room ?? place, place.thread)
  }

  /** `fields` are further fields of the message, such as `entities` or `sender_chat`. */
  say(text, fields = {}) {
    return this.send({ ...fields, text, entities: withFound(text, fields.entities) })
  }

  reply(message, text) {
    return this.say(text, { reply_to_message: { ...message, reply_to_message: undefined } })
  }

  /** Any message, such as `{ photo: [] }`. */
  send(fields) {
    const message = this.room.post({ from: this.from, ...fields }, this.thread)
    this.server.deliver('message', message)
    return message
  }

  edit(message, text) {
    Object.assign(message, { text, entities: withFound(text), edit_date: message.date + 1 })
    this.server.deliver('edited_message', message)
  }

  delete(message) {
    this.room.messages = this.room.messages.filter((each) => each !== message)
  }

  /** Presses the button whose label begins so. Resolves with the words that the bot shows. */
  press(message, label) {
    const button = buttonsOf(message).find(({ text }) => text.startsWith(label))
    if (!button) throw new Error(`There is no button "${label}" on: ${message.text}`)
    return this.pressData(message, button.callback_data)
  }

  /** A client can send any data, whatever buttons the message has. */
  async pressData(message, data) {
    const { presses, updates } = this.server
    const id = String(presses.size + 1)
    const press = { at: Date.now() }
    presses.set(id, press)
    const query = { id, from: this.from, message, chat_instance: String(this.room.chat.id), data }
    updates.add('callback_query', structuredClone(query))
    return (await until(this.server, () => press.answer, `an answer to the press of ${data}`)).text
  }

  /** The bot's messages here, oldest first. */
  get messages() {
    return this.everything().filter(({ from }) => from.id === this.server.bot.id)
  }

  get texts() {
    return this.messages.map(({ text }) => text)
  }

  /** Waits for a bot message that holds a string, matches a pattern or passes a check. */
  sees(wanted, after) {
    const matches = (message) => {
      if (typeof wanted === 'function') return wanted(message)
      return typeof wanted === 'string' ? message.text.includes(wanted) : wanted.test(message.text)
    }
    const look = () =>
      this.messages.find((each) => each.message_id > (after?.message_id ?? 0) && matches(each))
    return until(this.server, look, () => `${wanted} in:\n${this.screen()}`)
  }

  /** Says something, and waits for a later bot message that matches. */
  ask(text, wanted = '') {
    return this.sees(wanted, this.say(text))
  }

  /** Waits for a message with a button whose label begins so. */
  card(label = 'Allow', after) {
    return this.sees((each) => buttonsOf(each).some(({ text }) => text.startsWith(label)), after)
  }

  /** The chat as it reads. */
  screen() {
    const shown = this.everything().map((message) => {
      const buttons = buttonsOf(message).map(({ text }) => ` [${text}]`)
      return `${message.from.first_name}: ${message.text ?? '(no text)'}${buttons.join('')}`
    })
    return shown.join('\n')
  }

  everything() {
    const topicOf = (message) => (message.is_topic_message ? message.message_thread_id : undefined)
    return this.room.messages.filter((message) => topicOf(message) === this.thread)
  }
}
