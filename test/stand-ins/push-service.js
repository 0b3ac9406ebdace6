// A push service and the browsers behind it, written from RFC 8030, 8291 and 8292 with no library.
// It also refuses what Apple's is reported to: a local contact, and any Topic.
import {
  createDecipheriv,
  createECDH,
  createPublicKey,
  hkdfSync,
  randomBytes,
  verify,
} from 'node:crypto'
import { EventEmitter, once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'

const bytes = (text) => Buffer.from(text, 'base64url')

export async function startPushService() {
  const subscriptions = new Map()
  async function answer(request, response) {
    const body = await buffer(request)
    const found = subscriptions.get(`https://${request.headers.host}${request.url}`)
    const [status, reason, headers] = found ? found.take(request, body) : [404, 'BadPath']
    response.writeHead(status, { 'content-type': 'application/json', ...headers })
    response.end(reason && JSON.stringify({ reason }))
    found?.emit('change')
  }
  const server = createServer((request, response) => void answer(request, response))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    stop: () => server.close().closeAllConnections(),
    /** As a browser does, with the key of the one server that may then post to it. */
    subscribe(host, serverKey) {
      const subscription = new Subscription(host, serverKey)
      subscriptions.set(subscription.endpoint, subscription)
      return subscription
    },
  }
}

class Subscription extends EventEmitter {
  /** What the browser has decrypted. */
  notices = []
  topics = []
  /** Answers to give before any other, each a status, a reason and headers. */
  faults = []
  ended = false
  ecdh = createECDH('prime256v1')
  auth = randomBytes(16)

  constructor(host, serverKey) {
    super()
    this.endpoint = `https://${host}/push/${randomBytes(24).toString('base64url')}`
    this.serverKey = serverKey
    this.ecdh.generateKeys()
  }

  toJSON() {
    const keys = {
      p256dh: this.ecdh.getPublicKey('base64url'),
      auth: this.auth.toString('base64url'),
    }
    return { endpoint: this.endpoint, expirationTime: null, keys }
  }

  take({ method, headers }, body) {
    if (this.faults.length) return this.faults.shift()
    if (this.ended) return [410, 'Unregistered']
    if (method !== 'POST') return [405, 'MethodNotAllowed']
    const [, token, key] = /^vapid t=(\S+), ?k=(\S+)$/.exec(headers.authorization) ?? []
    if (!token) return [401, 'BadAuthorizationHeader']
    if (key !== this.serverKey) return [403, 'VapidPkHashMismatch']
    if (!isSigned(token, key, new URL(this.endpoint).origin)) return [403, 'BadJwtToken']
    const { ttl, urgency = 'normal', topic } = headers
    if (!/^\d+$/.test(ttl)) return [400, 'BadTtl']
    if (!/^(very-low|low|normal|high)$/.test(urgency)) return [400, 'BadUrgency']
    if (topic && (headers.host.endsWith('.apple.com') || !/^[\w-]{1,32}$/.test(topic)))
      return [400, 'BadWebPushTopic']
    if (body.length > 4096) return [413, 'PayloadTooLarge']
    if (headers['content-encoding'] !== 'aes128gcm') return [400, 'BadWebPushRequest']
    this.notices.push(JSON.parse(this.decrypt(body)))
    this.topics.push(topic)
    return [201]
  }

  decrypt(body) {
    const [salt, sender, record] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)]
    const info = Buffer.concat([Buffer.from('WebPush: info\0'), this.ecdh.getPublicKey(), sender])
    const secret = hkdfSync('sha256', this.ecdh.computeSecret(sender), this.auth, info, 32)
    const derive = (name, length) =>
      Buffer.from(hkdfSync('sha256', secret, salt, `Content-Encoding: ${name}\0`, length))
    const cipher = createDecipheriv('aes-128-gcm', derive('aes128gcm', 16), derive('nonce', 12))
    cipher.setAuthTag(record.subarray(-16))
    const padded = Buffer.concat([cipher.update(record.subarray(0, -16)), cipher.final()])
    return padded.subarray(0, padded.lastIndexOf(2)).toString()
  }
}

function isSigned(token, serverKey, audience) {
  const [header, claims, signature] = token.split('.')
  const [x, y] = [1, 33].map((at) =>
    bytes(serverKey)
      .subarray(at, at + 32)
      .toString('base64url'),
  )
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } })
  const { aud, exp, sub } = JSON.parse(bytes(claims))
  const hoursLeft = (exp - Date.now() / 1000) / 3600
  return (
    JSON.parse(bytes(header)).alg === 'ES256' &&
    verify(
      'sha256',
      Buffer.from(`${header}.${claims}`),
      { key, dsaEncoding: 'ieee-p1363' },
      bytes(signature),
    ) &&
    aud === audience &&
    hoursLeft > 0 &&
    hoursLeft <= 24 &&
    /^(mailto:|https:)/.test(sub) &&
    !/(localhost|\.local|\.invalid)\b/.test(sub)
  )
}
