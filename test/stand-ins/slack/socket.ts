import { randomUUID } from 'node:crypto'
import { WebSocketServer } from 'ws'

const PING_MS = 10_000

/** Socket Mode. Each envelope goes to one connection, and an event again until it is acknowledged. */
export class Socket {
  /** Every envelope, as `{ type, payload, attempts, acked }`. */
  envelopes = []
  connections = []
  tickets = new Set()
  sockets = new WebSocketServer({ noServer: true })

  /** Slack waits 3 s for each ack, and retries at once, after a minute and after five. */
  constructor(server, retryMs = [3000, 63_000, 303_000]) {
    Object.assign(this, { server, retryMs })
    this.pings = setInterval(() => this.connections.forEach((each) => each.ping()), PING_MS).unref()
  }

  ticket() {
    const ticket = randomUUID()
    this.tickets.add(ticket)
    return `${this.server.socketUrl}/link/?ticket=${ticket}`
  }

  upgrade(request, stream, head) {
    if (!this.tickets.delete(request.url.split('ticket=')[1])) return void stream.destroy()
    this.sockets.handleUpgrade(request, stream, head, (connection) => this.accept(connection))
  }

  accept(connection) {
    this.connections.push(connection)
    connection.on('error', () => {})
    connection.on('close', () => this.forget(connection))
    connection.on('message', (data) => {
      const { envelope_id } = JSON.parse(data)
      const envelope = this.envelopes.findLast(({ ids }) => ids.includes(envelope_id))
      if (envelope && !this.losesAcks) envelope.acked = true
      this.server.emit('change')
    })
    connection.send(JSON.stringify({ type: 'hello', num_connections: this.connections.length }))
    // Slack would wait for its next retry. Tests need not.
    for (const envelope of this.envelopes) {
      if (!envelope.acked && (envelope.type === 'events_api' || !envelope.attempts))
        this.attempt(envelope)
    }
    this.server.emit('change')
  }

  forget(connection) {
    this.connections = this.connections.filter((each) => each !== connection)
    this.server.emit('change')
  }

  deliver(type, payload) {
    const envelope = { type, payload: structuredClone(payload), ids: [], attempts: 0, acked: false }
    this.envelopes.push(envelope)
    this.attempt(envelope)
    return envelope
  }

  attempt(envelope) {
    const connection = this.connections[this.envelopes.indexOf(envelope) % this.connections.length]
    if (!connection) return
    const { type, payload, ids } = envelope
    const retry_attempt = envelope.attempts++
    ids.push(randomUUID())
    connection.send(JSON.stringify({ type, payload, envelope_id: ids.at(-1), retry_attempt }))
    clearTimeout(envelope.timer)
    const waitMs = type === 'events_api' && this.retryMs[retry_attempt]
    if (waitMs)
      envelope.timer = setTimeout(() => envelope.acked || this.attempt(envelope), waitMs).unref()
  }

  /** Sends a `disconnect` frame, or with no reason cuts the connections. */
  disconnect(reason) {
    for (const connection of this.connections) {
      if (reason) connection.send(JSON.stringify({ type: 'disconnect', reason }))
      else connection.terminate()
      this.forget(connection)
    }
  }

  stop() {
    clearInterval(this.pings)
    this.connections = []
    for (const connection of this.sockets.clients) connection.terminate()
  }
}
