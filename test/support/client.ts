// A script's view of a gateway: the HTTP API, and a chat followed over its socket.
import { EventEmitter } from 'node:events'
import { WebSocket } from 'ws'
import { applyEvent, emptyTranscript } from '../../gateway/chat/transcript.ts'
import { until } from './until.ts'

export class Client {
  constructor(url, token) {
    this.url = url
    this.token = token
  }

  /** With a body it is a POST. */
  fetch(path, body, headers = {}) {
    const json = body === undefined ? {} : { 'content-type': 'application/json' }
    return fetch(this.url + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${this.token}`, connection: 'close', ...json, ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
    })
  }

  async json(path, body) {
    const response = await this.fetch(path, body)
    const result = await response.json()
    if (!response.ok) throw new Error(`${response.status}: ${result.error}`)
    return result
  }

  /** `route` is a method and a path. Gives the status, beside the fields of the answer. */
  async call(route, body) {
    const [method, path] = route.split(' ')
    const isJson = body?.constructor === Object
    const type = body && { 'content-type': `application/${isJson ? 'json' : 'octet-stream'}` }
    const response = await fetch(this.url + path, {
      method,
      headers: { authorization: `Bearer ${this.token}`, connection: 'close', ...type },
      body: isJson ? JSON.stringify(body) : body,
      duplex: 'half',
    })
    return { status: response.status, ...(await response.json()) }
  }

  socket(path) {
    const headers = { authorization: `Bearer ${this.token}` }
    return new WebSocket(this.url.replace('http', 'ws') + path, { headers })
  }

  async newChat() {
    return this.chat((await this.json('/api/chats', {})).id)
  }

  /** Follows a chat from its first event. After a restart, ask for it again. */
  chat(id) {
    return new Chat(this, id)
  }

  /** A step of the set-up page, as it stands. */
  async step(name) {
    return (await this.json('/api/setup')).steps.find((step) => step.name === name)
  }

  /** Takes one of a step's actions, and returns the step as it then stands. */
  async act(name, action, values) {
    const { steps } = await this.json(`/api/setup/${name}`, { action, values })
    return steps.find((step) => step.name === name)
  }

  /** The chat that was last active, on whatever channel. */
  async latestChat() {
    return this.chat((await this.json('/api/chats')).chats[0].id)
  }
}

class Chat extends EventEmitter {
  events = []
  transcript = emptyTranscript()

  constructor(client, id) {
    super()
    this.client = client
    this.id = id
    this.socket = client.socket(`/api/chats/${id}/events?after=0`)
    // Tests kill gateways under their sockets.
    this.socket.on('error', () => {})
    this.socket.on('message', (data) => {
      this.events.push(JSON.parse(data))
      applyEvent(this.transcript, JSON.parse(data))
      this.emit('change')
    })
  }

  items(type) {
    return this.transcript.items.filter((item) => item.type === type)
  }

  /** The main answer so far, or that of one turn. */
  text(turn) {
    return this.items('text')
      .filter((item) => !item.parent && (turn === undefined || item.turn === turn))
      .map((item) => item.text)
      .join('\n')
  }

  notices() {
    return this.items('notice').map((item) => item.text)
  }

  cards() {
    return this.items('card').map((item) => item.card)
  }

  until(check) {
    const what = () =>
      `${check}\nThe last events: ${JSON.stringify(this.events.slice(-12), null, 1)}`
    return until(this, check, what)
  }

  /** Returns the key that marks the message and its replies in the journal. */
  async send(text, fields) {
    const key = crypto.randomUUID()
    await this.client.json(`/api/chats/${this.id}/messages`, { text, key, ...fields })
    return key
  }

  /** Sends a prompt and waits for the end of the turn that it starts. */
  async ask(text, fields) {
    const key = await this.send(text, fields)
    const { seq } = await this.until(() => this.events.find((event) => event.key === key))
    const { turn } = await this.until(() =>
      this.events.find((event) => event.prompt === seq && /started|joined/.test(event.state)),
    )
    return { ...(await this.turnEnd(turn)), text: this.text(turn) }
  }

  /** Sends a command and waits for its reply, or for what it leaves for everyone. */
  async command(text) {
    const key = await this.send(text)
    const { seq } = await this.until(() => this.events.find((event) => event.key === key))
    const answers = (item) => item.seq > seq && /reply|notice|undo|diff/.test(item.type)
    return (await this.until(() => this.transcript.items.find(answers))).text
  }

  turnEnd(turn) {
    return this.until(() => this.items('turn_end').find((item) => item.turn === turn))
  }

  receipt(turn) {
    return this.until(
      () => this.items('receipt').find((item) => item.receipt.turn === turn)?.receipt,
    )
  }

  openCard(kind = 'permission') {
    return this.until(() =>
      this.cards().find((card) => card.state === 'open' && card.kind === kind),
    )
  }

  /** Answers, and waits until the journal shows it. */
  async answer(card, choice, text) {
    const result = await this.client.json(`/api/cards/${card.id}/answer`, { choice, text })
    await this.until(() => this.cards().find(({ id, state }) => id === card.id && state !== 'open'))
    return result
  }

  /** A prompt whose one card is allowed. */
  async askAndAllow(text) {
    const turn = this.ask(text)
    await this.answer(await this.openCard(), 'allow')
    return turn
  }

  /** The chat that a command such as /fork leads to. */
  async goTo(command) {
    const text = await this.command(command)
    const { goTo } = this.items('reply').at(-1)
    if (!goTo) throw new Error(`${command} led nowhere: ${text}`)
    return this.client.chat(goTo)
  }

  /** The text of a file in the workspace, or nothing if there is none. */
  async file(path) {
    const encoded = path.split('/').map(encodeURIComponent).join('/')
    const response = await this.client.fetch(`/api/chats/${this.id}/files/${encoded}`)
    if (response.status === 404) return undefined
    if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`)
    return response.text()
  }
}
