// A stand-in for Telegram's Bot API on loopback, which refuses what Telegram refuses.
import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:http'
import { until } from '../../support/until.ts'
import { ApiError } from './errors.ts'
import { Files } from './files.ts'
import { Menus } from './menus.ts'
import { methods } from './methods.ts'
import { readParams } from './params.ts'
import { Rates } from './rates.ts'
import { Room } from './room.ts'
import { Updates } from './updates.ts'
import { User } from './user.ts'

const ANONYMOUS = { id: 1087968824, is_bot: true, first_name: 'Group' }

export class TelegramServer extends EventEmitter {
  /** Every call, as `{ method, params, at, error }`. */
  calls = []
  rooms = new Map()
  presses = new Map()
  updates = new Updates()
  files = new Files()
  menus = new Menus()
  faults = []

  /**
   * With `privacy`, the bot hears in a group only its commands and replies to it. Without `drafts`,
   * this is a server from before they came.
   */
  constructor({ botId = 5550001, privacy = true, rateLimits = true, drafts = true } = {}) {
    super()
    this.setMaxListeners(0)
    this.bot = { id: botId, is_bot: true, first_name: 'Bot', username: 'postern_bot' }
    this.token = `${botId}:stand-in-${crypto.randomUUID()}`
    this.privacy = privacy
    this.methods = { ...methods, download: (_, { path }) => this.files.read(path) }
    if (!drafts) delete this.methods.sendMessageDraft
    this.rates = rateLimits ? new Rates() : undefined
    this.http = createServer((request, response) => {
      this.serve(request, response).catch((error) => response.destroy(error))
    })
  }

  async start() {
    await once(this.http.listen(0, '127.0.0.1'), 'listening')
    this.url = `http://127.0.0.1:${this.http.address().port}`
    this.env = { TELEGRAM_BOT_TOKEN: this.token, POSTERN_TELEGRAM_API_URL: this.url }
    return this
  }

  stop() {
    this.http.close()
    this.http.closeAllConnections()
  }

  /** A person, in their private chat with the bot. */
  user(id, name, fields = {}) {
    if (!this.rooms.has(id)) this.rooms.set(id, new Room({ id, type: 'private', first_name: name }))
    return new User(this, { id, is_bot: false, first_name: name, ...fields }, this.rooms.get(id))
  }

  /** A `basic` group is one that has yet to become a supergroup. */
  group({ forum = false, basic = false } = {}) {
    const id = (basic ? -4000 : -1_001_000_000_000) - this.rooms.size
    const type = basic ? 'group' : 'supergroup'
    const room = new Room({ id, type, title: 'Group', is_forum: forum || undefined })
    this.rooms.set(id, room)
    return room
  }

  /** Returns the supergroup that a basic group becomes. If not `announced`, only a 400 tells. */
  migrate(old, { announced = true } = {}) {
    const room = this.group()
    old.movedTo = room.chat.id
    const last = old.post({ from: ANONYMOUS, migrate_to_chat_id: room.chat.id })
    const first = room.post({
      from: ANONYMOUS,
      sender_chat: room.chat,
      migrate_from_chat_id: old.chat.id,
    })
    if (announced) for (const each of [last, first]) this.updates.add('message', each)
    return room
  }

  /**
   * Spoils the next calls of a method (or of `download`), or of those that `when(params)` picks. A fault is an
   * `ApiError`, `'hang'`, `'reset'`, or `'lost'` for a call that works and gets no answer.
   * Resolves with the last call that it hit.
   */
  fail(method, fault, { times = 1, when = () => true } = {}) {
    return new Promise((hit) => this.faults.push({ method, fault, times, when, hit }))
  }

  /** What was refused on its merits, leaving out injected faults. */
  get refused() {
    return this.calls
      .filter(({ error, injected }) => error && !injected)
      .map(({ method, error }) => [method, error].join(': '))
  }

  /** Waits for a call of a method. */
  called(method, check = () => true) {
    const look = () => this.calls.find((call) => call.method === method && check(call))
    return until(this, look, `a call of ${method} with ${String(check)}`)
  }

  deliver(kind, message) {
    if (this.hears(message)) this.updates.add(kind, structuredClone(message))
  }

  hears({ chat, text, entities, reply_to_message }) {
    if (chat.type === 'private' || !this.privacy) return true
    const command = entities?.find(({ type, offset }) => type === 'bot_command' && offset === 0)
    if (!command) return reply_to_message?.from.id === this.bot.id
    const [, name = this.bot.username] = text.slice(0, command.length).split('@')
    return name.toLowerCase() === this.bot.username
  }

  async serve(request, response) {
    const [, isFile, token, path] = /^(\/file)?\/bot([^/]*)\/(.+)$/.exec(request.url) ?? []
    const method = isFile ? 'download' : path
    const call = { method, params: isFile ? { path } : await readParams(request), at: Date.now() }
    this.calls.push(call)
    const fault = this.faultFor(call)
    this.emit('change')
    if (fault === 'hang') return
    if (fault === 'reset') return void response.destroy()

    let answer
    try {
      if (fault instanceof Error) throw fault
      if (!/^\d+:/.test(token) || !Object.hasOwn(this.methods, method))
        throw new ApiError(404, 'Not Found')
      if (token !== this.token) throw new ApiError(401, 'Unauthorized')
      answer = { ok: true, result: await this.methods[method](this, call.params) }
    } catch (error) {
      const { code = 500, message, parameters } = error
      // The poll of a bot that has gone is ended by the next one, and nobody hears of it.
      if (!request.socket.destroyed) call.error = message
      answer = { ok: false, error_code: code, description: message, parameters }
    }
    const isContent = isFile && answer.ok
    const type = isContent ? 'application/octet-stream' : 'application/json'
    response.writeHead(answer.error_code ?? 200, { 'content-type': type })
    if (fault === 'lost') response.destroy()
    else response.end(isContent ? answer.result : JSON.stringify(answer))
    this.emit('change')
  }

  faultFor(call) {
    const found = this.faults.find(
      ({ method, times, when }) => method === call.method && times > 0 && when(call.params),
    )
    if (!found) return undefined
    call.injected = true
    if (--found.times === 0) found.hit(call)
    return found.fault
  }
}
