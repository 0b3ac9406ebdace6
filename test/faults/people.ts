// Those who sit through a storm. Each knows only what their own screen shows.
import { setTimeout as sleep } from 'node:timers/promises'
import { applyEvent, emptyTranscript } from '../../gateway/chat/transcript.ts'
import { callOn, scripts, wordsIn } from './scripts.ts'

const RETRY_MS = 100
const PRESS_AGAIN_MS = 3000
const MOST_AHEAD = 3
const PLAIN_LABELS = ['Continue', 'Try again']

class Person {
  /** The numbers of their messages. */
  sent = []
  /** Every word of the agent's that their screen has ever shown. */
  seen = new Set()
  /** For each line of the ledger, the cards on which they pressed Allow. */
  allowed = new Map()
  pressedAt = new Map()

  /** People do not write on and on into silence. */
  get isAhead() {
    const last = this.sent.findLastIndex((number) => this.seen.has(`w${number}a.`))
    return this.sent.length - last > MOST_AHEAD
  }

  send(number, script) {
    this.sent.push(number)
    return this.write(scripts[script](number, this.floodWords))
  }

  /** Answers each card on the screen. `ran` is the ledger, to catch a call that has not waited. */
  answerAll(ran) {
    for (const { id, text, labels, press } of this.cards()) {
      const call = callOn(text)
      const label = call?.label ?? PLAIN_LABELS.find((each) => labels.includes(each))
      if (!label || this.pressedAt.get(id) > Date.now() - PRESS_AGAIN_MS) continue
      this.pressedAt.set(id, Date.now())
      if (label === 'Allow') {
        const cards = this.allowed.get(call.line) ?? new Set()
        const runs = ran().filter((line) => line === call.line).length
        // A press that comes after the run does not make it an approved one.
        if (runs <= cards.size) this.allowed.set(call.line, cards.add(id))
      }
      // A press can be lost on its way. The card then stays, and is pressed again.
      press(label).catch(() => {})
    }
  }

  look(text) {
    for (const word of wordsIn(text)) this.seen.add(word)
  }
}

/** `user` is one of a stand-in's, and `buttonsOf` reads that stand-in's messages. */
export class AppPerson extends Person {
  floodWords = 1000

  constructor(name, user, buttonsOf) {
    super()
    Object.assign(this, { name, user, buttonsOf })
    const read = new WeakMap()
    user.server.on('change', () => {
      for (const message of [...user.messages, user.draft ?? {}]) {
        if (read.get(message) !== message.text) this.look(message.text)
        read.set(message, message.text)
      }
    })
  }

  write(text) {
    this.user.say(text)
  }

  /** What stays on the screen, which a draft does not. */
  screen() {
    return this.user.texts.join('\n')
  }

  cards() {
    return this.user.messages.flatMap((message) => {
      const buttons = this.buttonsOf(message)
      const [id] = (buttons[0]?.callback_data ?? buttons[0]?.value)?.split(':') ?? []
      const labels = buttons.map(({ text }) => text)
      const press = (label) => this.user.press(message, label)
      return id ? { id, text: message.text, labels, press } : []
    })
  }
}

/** Does as the web app does: sends again under the same key, and reconnects with its cursor. */
export class WebPerson extends Person {
  floodWords = 20_000
  transcript = emptyTranscript()
  sending = Promise.resolve()
  left = false

  constructor(name, gateway, chat) {
    super()
    Object.assign(this, { name, gateway, chat })
    this.connect()
  }

  connect() {
    if (this.left) return
    this.socket = this.gateway.socket(`/api/chats/${this.chat}/events?after=${this.transcript.seq}`)
    this.socket.on('error', () => {})
    this.socket.on('close', () => setTimeout(() => this.connect(), RETRY_MS))
    this.socket.on('message', (data) => {
      const item = applyEvent(this.transcript, JSON.parse(data))
      if (item?.type === 'text' && String(data).includes('.')) this.look(item.text)
    })
  }

  leave() {
    this.left = true
    this.socket.terminate()
  }

  write(text) {
    const message = { text, key: crypto.randomUUID() }
    const post = () =>
      this.gateway.fetch(`/api/chats/${this.chat}/messages`, message).catch(() => undefined)
    this.sending = this.sending.then(async () => {
      while (!this.left && !(await post())?.ok) await sleep(RETRY_MS)
    })
  }

  screen() {
    return this.transcript.items
      .flatMap(({ type, text }) => (type === 'text' ? text : []))
      .join('\n')
  }

  cards() {
    return this.transcript.items.flatMap(({ card }) => {
      if (card?.state !== 'open') return []
      const labels = card.choices.map(({ label }) => label)
      const press = (wanted) => {
        const choice = card.choices.find(({ label }) => label.startsWith(wanted)).id
        return this.gateway.fetch(`/api/cards/${card.id}/answer`, { choice })
      }
      return { id: card.id, text: card.command ?? '', labels, press }
    })
  }
}
