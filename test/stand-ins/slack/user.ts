import { until } from '../../support/until.ts'
import { encode } from './content.ts'

export function buttonsOf(message) {
  return message.buttons ?? []
}

/** A person with Slack open on one thread. Messages are live: an edit or a stream changes them. */
export class User {
  constructor(server, id, thread) {
    Object.assign(this, { server, id, thread, room: thread.room })
    this.mustMention = thread.room.type !== 'im'
  }

  /** The same person in another thread. People who are given the same one share it. */
  in(thread) {
    return new User(this.server, this.id, thread)
  }

  /** Slack would keep `/stop` for itself, so a command is typed `!stop`. */
  say(text, fields = {}) {
    const mention = this.mustMention ? `<@${this.server.bot.id}> ` : ''
    this.mustMention = false
    const typed = text.replace(/^\/(?=[a-z][\w-]*(\s|$))/i, '!')
    return this.send({ text: (mention + encode(typed)).trim(), ...fields })
  }

  /** Within a thread, Slack has no reply to one message. */
  reply(_message, text) {
    return this.say(text)
  }

  /** A file is `{ name, type, content }`, with `voice` for a clip. */
  attach(text, ...files) {
    const described = files.map((file) => this.server.files.add(file))
    return this.say(text, { subtype: 'file_share', files: described })
  }

  /** Any message, with its text as Slack encodes it. */
  send(fields) {
    const { server, room, thread } = this
    const message = { user: this.id, ts: server.nextTs(), thread_ts: thread.ts, ...fields }
    thread.ts ??= message.ts
    room.messages.push(message)
    server.announce(room, message)
    return message
  }

  edit(message, text) {
    const previous_message = { ...message }
    Object.assign(message, { text, edited: { user: this.id, ts: this.server.nextTs() } })
    const change = { subtype: 'message_changed', ts: message.edited.ts, message, previous_message }
    this.server.announce(this.room, change, message)
  }

  delete(message) {
    this.room.messages = this.room.messages.filter((each) => each !== message)
  }

  /** Slack's own stop button, which also ends the thread's streams. */
  stop() {
    const streams = this.messages.filter(({ streaming }) => streaming)
    for (const message of streams) message.streaming = false
    this.server.publish('agent_session_stopped', {
      type: 'agent_session_stopped',
      channel: this.room.id,
      user: this.id,
      thread_ts: this.thread.ts,
      streaming_message_ts: streams.map(({ ts }) => ts),
      event_ts: this.server.nextTs(),
    })
  }

  /** Presses the button whose label begins so. Resolves with the words that the bot shows. */
  press(message, label) {
    const button = buttonsOf(message).find(({ text }) => text.startsWith(label))
    if (!button) throw new Error(`There is no button "${label}" on: ${message.text}`)
    return this.pressData(message, button.value)
  }

  /** The words are a private note, or the card's new last line, or none if a message follows. */
  async pressData(message, value) {
    const { server, room } = this
    const [notes, count, before] = [this.notes.length, this.messages.length, message.text]
    const envelope = server.socket.deliver('interactive', {
      type: 'block_actions',
      user: { id: this.id, team_id: server.team },
      channel: { id: room.id },
      message: { ts: message.ts, thread_ts: message.thread_ts },
      actions: [{ type: 'button', value, action_ts: server.nextTs() }],
    })
    const answered = () =>
      this.notes.length > notes || message.text !== before || this.messages.length > count
    await until(server, () => envelope.acked && answered(), `an answer to the press of ${value}`)
    return this.notes[notes] ?? (message.text === before ? '' : message.text.split('\n').at(-1))
  }

  /** The bot's messages here, oldest first. */
  get messages() {
    return this.thread.messages.filter(({ user }) => user === this.server.bot.id)
  }

  get texts() {
    return this.messages.map(({ text }) => text)
  }

  /** What the bot has uploaded here, as `{ name, content }`. */
  get files() {
    return this.messages.flatMap(({ uploads = [] }) => uploads)
  }

  /** The texts of the ephemeral messages that this person was shown here. */
  get notes() {
    return this.room.ephemeral
      .filter(({ user, thread_ts }) => user === this.id && thread_ts === this.thread.ts)
      .map(({ text }) => text)
  }

  get status() {
    return this.room.find(this.thread.ts)?.status
  }

  /** Waits for a bot message that holds a string, matches a pattern or passes a check. */
  sees(wanted, after) {
    const matches = (message) => {
      if (typeof wanted === 'function') return wanted(message)
      return typeof wanted === 'string' ? message.text.includes(wanted) : wanted.test(message.text)
    }
    const look = () => this.messages.find((each) => each.ts > (after?.ts ?? '') && matches(each))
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

  /** The thread as it reads. */
  screen() {
    const shown = this.thread.messages.map((message) => {
      const tasks = (message.tasks ?? []).map(({ title, status }) => `(${title}: ${status}) `)
      const buttons = buttonsOf(message).map(({ text }) => ` [${text}]`)
      const name = this.server.people.get(message.user)
      return `${name}: ${tasks.join('')}${message.text || '(no text)'}${buttons.join('')}`
    })
    return shown.join('\n')
  }
}
