// A stand-in for Slack's Web API and Socket Mode on loopback, which refuses what Slack refuses.
// Its app is made from the plugin's manifest, so it has only those scopes and events.
import { randomUUID } from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { manifest } from '../../../plugins/slack/manifest.ts'
import { until } from '../../support/until.ts'
import { ApiError, need } from './errors.ts'
import { Files } from './files.ts'
import { methods } from './methods.ts'
import { Rates } from './rates.ts'
import { Room, Thread } from './room.ts'
import { Socket } from './socket.ts'
import { User } from './user.ts'

/** The scope that each event needs. */
export const EVENT_SCOPES = {
  agent_session_stopped: 'assistant:write',
  app_mention: 'app_mentions:read',
  'message.channels': 'channels:history',
  'message.groups': 'groups:history',
  'message.im': 'im:history',
  'message.mpim': 'mpim:history',
}
const MESSAGE_EVENTS = { channel: 'channels', group: 'groups', im: 'im', mpim: 'mpim' }
const JSON_FIELDS = ['blocks', 'chunks', 'files']

export class SlackServer extends EventEmitter {
  /** Every call, as `{ method, params, at, error }`. */
  calls = []
  /** Everyone whom a message of the bot's would have pinged. */
  pinged = []
  rooms = new Map()
  faults = []
  team = 'T1'
  bot = { id: 'UBOT', bot_id: 'B1' }
  people = new Map([['UBOT', 'Bot']])
  botToken = `xoxb-stand-in-${randomUUID()}`
  appToken = `xapp-stand-in-${randomUUID()}`
  files = new Files(this)
  lastMicros = 0

  /** Without `streaming`, the workspace has no agent features. `without` lists scopes to withhold. */
  constructor({
    rateLimits = true,
    streaming = true,
    mentionFirst = false,
    without = [],
    clockOffMs = 0,
    retryMs,
  } = {}) {
    super()
    this.setMaxListeners(0)
    Object.assign(this, { streaming, mentionFirst, clockOffMs })
    this.scopes = manifest.oauth_config.scopes.bot.filter((scope) => !without.includes(scope))
    this.rates = rateLimits ? new Rates() : undefined
    this.socket = new Socket(this, retryMs)
    this.http = createServer((request, response) => {
      const part = request.url.startsWith('/api/') ? this : this.files
      part.serve(request, response).catch((error) => response.destroy(error))
    })
    this.http.on('upgrade', (...upgrade) => this.socket.upgrade(...upgrade))
  }

  async start() {
    await once(this.http.listen(0, '127.0.0.1'), 'listening')
    this.url = this.filesUrl = `http://127.0.0.1:${this.http.address().port}`
    this.socketUrl = this.url.replace('http', 'ws')
    this.env = {
      SLACK_BOT_TOKEN: this.botToken,
      SLACK_APP_TOKEN: this.appToken,
      POSTERN_SLACK_API_URL: `${this.url}/api/`,
    }
    return this
  }

  stop() {
    this.socket.stop()
    this.http.close()
    this.http.closeAllConnections()
  }

  /** A person, in a new thread of their direct messages with the bot. Their id is `U` and the number. */
  user(number, name) {
    this.people.set(`U${number}`, name)
    if (!this.rooms.has(`D${number}`)) this.rooms.set(`D${number}`, new Room(`D${number}`, 'im'))
    return new User(this, `U${number}`, new Thread(this.rooms.get(`D${number}`)))
  }

  /** A thread in a new channel that the bot is in. */
  group({ type = 'channel' } = {}) {
    const room = new Room(`C${this.rooms.size}`, type)
    this.rooms.set(room.id, room)
    return new Thread(room)
  }

  /** Ends every stream, as Slack does after five minutes. */
  closeStreams() {
    for (const { messages } of this.rooms.values()) {
      for (const message of messages) message.streaming &&= false
    }
  }

  /**
   * Spoils the next calls of a method, or of those that `when(params)` picks. A fault is an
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

  connected() {
    return until(this, () => this.socket.connections.length, 'a connection')
  }

  /** Waits until every envelope so far has been acknowledged. */
  acknowledged() {
    return until(this, () => this.socket.envelopes.every(({ acked }) => acked), 'all acks')
  }

  room(id) {
    need(this.rooms.has(id), 'channel_not_found')
    return this.rooms.get(id)
  }

  nextTs() {
    this.lastMicros = Math.max(this.lastMicros + 1, (Date.now() + this.clockOffMs) * 1000)
    return String(this.lastMicros).replace(/\d{6}$/, '.$&')
  }

  /** A message of the bot's, which comes back to it as an event like anyone's. */
  post(room, thread_ts, fields) {
    const header = { user: this.bot.id, bot_id: this.bot.bot_id, ts: this.nextTs(), thread_ts }
    room.messages.push({ ...header, ...fields })
    this.announce(room, { ...header, text: fields.text })
    return room.messages.at(-1)
  }

  /** A message's event, and outside a direct conversation the twin for a mention in `said`. */
  announce(room, message, said = message) {
    const where = { channel: room.id, event_ts: message.ts }
    const event = { type: 'message', ...message, ...where, channel_type: room.type }
    const events = [[`message.${MESSAGE_EVENTS[room.type]}`, event]]
    if (room.type !== 'im' && said.text?.includes(`<@${this.bot.id}>`)) {
      events.push(['app_mention', { ...said, ...where, type: 'app_mention', subtype: undefined }])
    }
    for (const each of this.mentionFirst ? events.toReversed() : events) this.publish(...each)
  }

  publish(name, event) {
    const subscribed = manifest.settings.event_subscriptions.bot_events.includes(name)
    if (!subscribed || !this.scopes.includes(EVENT_SCOPES[name])) return
    const event_id = `Ev${this.socket.envelopes.length}`
    this.socket.deliver('events_api', {
      type: 'event_callback',
      team_id: this.team,
      event_id,
      event,
    })
  }

  async serve(request, response) {
    const params = Object.fromEntries(new URLSearchParams(await readText(request)))
    for (const field of JSON_FIELDS) if (field in params) params[field] = JSON.parse(params[field])
    const call = { method: request.url.slice('/api/'.length), params, at: Date.now() }
    this.calls.push(call)
    const fault = this.faultFor(call)
    if (fault) this.emit('change')
    if (fault === 'hang') return
    if (fault === 'reset') return void response.destroy()

    const headers = { 'content-type': 'application/json', 'x-oauth-scopes': this.scopes.join() }
    let answer
    try {
      if (fault instanceof Error) throw fault
      answer = {
        ok: true,
        ...this.run(call, request.headers.authorization?.replace('Bearer ', '')),
      }
    } catch (error) {
      call.error = error.message
      answer = { ok: false, error: error.message, ...error.fields }
      if (error.retryAfter) headers['retry-after'] = error.retryAfter
    }
    const status = headers['retry-after'] ? 429 : (fault?.status ?? 200)
    if (fault === 'lost') response.destroy()
    else response.writeHead(status, headers).end(JSON.stringify(answer))
    this.emit('change')
  }

  run({ method, params }, token) {
    need(Object.hasOwn(methods, method), 'unknown_method')
    need(token, 'not_authed')
    need([this.botToken, this.appToken].includes(token), 'invalid_auth')
    need((token === this.appToken) === method.startsWith('apps.'), 'not_allowed_token_type')
    const { tier, scope, run } = methods[method]
    if (scope && !this.scopes.includes(scope))
      throw new ApiError('missing_scope', { needed: scope })
    this.rates?.count(method, tier, params.channel)
    const answer = run(this, params)
    const pings = this.rooms.get(answer.channel)?.find(answer.ts)?.pings ?? []
    this.pinged = [...new Set([...this.pinged, ...pings])]
    return answer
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
