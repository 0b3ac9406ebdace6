// The chat server that docs/plugins.md describes, and a person who uses it.
import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { until } from '../support/until.ts'

const TOKEN = 'relay-test-token'
const CHARS = 4000

export class Relay extends EventEmitter {
  events = []
  messages = []
  files = []
  lastId = 0

  async start() {
    const server = createServer((request, response) => {
      void this.answer(request).then(([status, answer]) => {
        response.writeHead(status).end(JSON.stringify(answer))
        this.emit('change')
      })
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => server.close().closeAllConnections())
    this.settings = { url: `http://127.0.0.1:${server.address().port}`, token: TOKEN }
    return this
  }

  async answer(request) {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return [401, 'Unknown token']
    const { pathname, searchParams } = new URL(request.url, 'http://relay')
    const content = await buffer(request)
    if (pathname === '/events') {
      this.events = this.events.filter(({ id }) => id > Number(searchParams.get('after')))
      const signal = AbortSignal.timeout(25_000)
      if (!this.events.length) await once(this, 'event', { signal }).catch(() => {})
      return [200, this.events]
    }
    if (pathname === '/files') {
      this.files.push({ name: searchParams.get('name'), content })
      return [200, { id: String(++this.lastId) }]
    }
    const { id, text, buttons } = JSON.parse(content)
    if (!text.trim() || text.length > CHARS) return [400, 'The text is empty or too long']
    if (pathname.startsWith('/presses/')) return [200, {}]
    if (!id) this.messages.push({ id: String(++this.lastId) })
    const message = id ? this.messages.find((each) => each.id === id) : this.messages.at(-1)
    return message ? [200, Object.assign(message, { text, buttons })] : [404, 'No such message']
  }

  get texts() {
    return this.messages.map(({ text }) => text)
  }

  say(text, fields) {
    const user = { id: '42', name: 'Owner' }
    const event = { id: ++this.lastId, room: 'one', direct: true, user, text, ...fields }
    this.events.push(event)
    this.emit('event')
    return event
  }

  reply({ id }, text) {
    return this.say(text, { replyTo: id })
  }

  press({ buttons }, label) {
    return this.say(undefined, {
      button: buttons.find((each) => each.label.startsWith(label)).data,
    })
  }

  sees(wanted, after) {
    const holds = ({ text }) => wanted.test?.(text) ?? text.includes(wanted)
    const matches = typeof wanted === 'function' ? wanted : holds
    const look = () => this.messages.find((each) => each.id > (after?.id ?? 0) && matches(each))
    return until(this, look, () => `${wanted} in:\n${this.texts.join('\n')}`)
  }

  ask(text, wanted) {
    return this.sees(wanted, this.say(text))
  }

  card(label, after) {
    return this.sees(({ buttons }) => buttons.some((each) => each.label.startsWith(label)), after)
  }
}
