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

  /** `selected` is the part of the message that they chose to quote, if any. */
  reply(message, text, selected) {
    const position = message.text?.indexOf(selected)
    const quote = selected && { text: selected, position, is_manual: true }
    return this.say(text, { reply_to_message: { ...message, reply_to_message: undefined }, quote })
  }

  /** Sends a file as a document, a `voice` note, or another `kind`: `photo`, `audio` or `video`. */
  attach(text, { name, type, content, voice, kind = voice ? 'voice' : 'document' }, fields = {}) {
    const { files } = this.server
    const caption = text ? { caption: text, caption_entities: withFound(text) } : {}
    const file = files.add(content)
    const thumbnail = () => ({ ...files.add('thumbnail'), width: 90, height: 60 })
    const media =
      kind === 'photo'
        ? [thumbnail(), { ...file, width: 1280, height: 853 }]
        : { ...file, file_name: name, mime_type: type }
    return this.send({ ...fields, ...caption, [kind]: media })
  }

  /** One message for each file. The first has the caption, and nothing marks the last. */
  album(text, files) {
    const fields = { media_group_id: crypto.randomUUID() }
    return files.map((file, position) => this.attach(position ? '' : text, file, fields))
  }

  /** A comment goes ahead of what is forwarded, as a message of its own. */
  forward(message, comment) {
    if (comment) this.say(comment)
    const { from, date, text, entities, caption, document, photo, voice } = message
    const forward_origin = { type: 'user', sender_user: from, date }
    return this.send({ forward_origin, text, entities, caption, document, photo, voice })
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

  /** Presses the stop button of the current draft. The update does not say who did. */
  pressStop() {
    const { draft, room, thread } = this
    if (!draft?.canStop) throw new Error(`There is no stop button in:\n${this.screen()}`)
    room.endDraft(thread)
    const stopped = { chat: room.chat, message_thread_id: thread, draft_id: draft.id }
    this.server.updates.add('stopped_message_generation', stopped)
  }

  /** The draft on show. It goes after 30 s, or when the bot sends a message. */
  get draft() {
    return this.room.draftIn(this.thread)
  }

  get drafts() {
    return this.room.drafts.filter(({ thread }) => thread === this.thread)
  }

  /** What the bot has uploaded here, as `{ name, content }`. */
  get files() {
    return this.messages.flatMap(({ file }) => file ?? [])
  }

  get menu() {
    return this.server.menus.shownIn(this.room.chat)
  }

  /** The bot's messages here, oldest first. */
  get messages() {
    return this.everything().filter(({ from }) => from.id === this.server.bot.id)
  }

  get texts() {
    return this.messages.flatMap(({ text }) => text ?? [])
  }

  /** Waits for a bot message that holds a string, matches a pattern or passes a check. */
  sees(wanted, after) {
    const matches = (message) => {
      if (typeof wanted === 'function') return wanted(message)
      const { text = '' } = message
      return typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text)
    }
    const look = () =>
      this.messages.find((each) => each.message_id > (after?.message_id ?? 0) && matches(each))
    return until(this.server, look, () => `${wanted} in:\n${this.screen()}`)
  }

  /** Waits for a draft that holds a string. */
  seesDraft(wanted = '') {
    const look = () => this.draft?.text.includes(wanted) && this.draft
    return until(this.server, look, () => `a draft with ${wanted} in:\n${this.screen()}`)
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
      const text = message.text ?? message.caption ?? `(${message.file?.name ?? 'no text'})`
      return `${message.from.first_name}: ${text}${buttons.join('')}`
    })
    if (this.draft) shown.push(`Draft: ${this.draft.text}`)
    return shown.join('\n')
  }

  everything() {
    const topicOf = (message) => (message.is_topic_message ? message.message_thread_id : undefined)
    return this.room.messages.filter((message) => topicOf(message) === this.thread)
  }
}
