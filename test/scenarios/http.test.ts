import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { applyEvent, emptyTranscript } from '../../gateway/chat/transcript.ts'
import { WebSocket } from 'ws'
import { startGateway } from '../support/gateway.ts'
import { startPuppetGateway } from '../support/puppet.ts'

/** The status of a request with exactly these headers. */
async function statusOf(gateway, method, path, headers = {}, body) {
  const [response] = await once(
    request(gateway.url + path, { method, headers }).end(body),
    'response',
  )
  return response.resume().statusCode
}

function socketStatus(gateway, path, headers) {
  const socket = new WebSocket(gateway.url.replace('http', 'ws') + path, { headers })
  return new Promise((resolve) => {
    socket.on('open', () => resolve(101))
    socket.on('error', (error) => resolve(Number(/\d{3}/.exec(error.message))))
  }).finally(() => socket.terminate())
}

async function signIn(gateway) {
  const code = (await gateway.cli('link')).stdout.trim().split('#')[1]
  const response = await gateway.fetch('/api/sign-in', { code }, { authorization: '' })
  const header = response.headers.get('set-cookie')
  return { code, header, cookie: header.split(';')[0] }
}

test('row 18: nothing but a token or a cookie opens the API', async () => {
  const gateway = await startGateway()
  const { id } = await gateway.newChat()
  const routes = [
    ...['me', 'status', 'chats', `chats/${id}`, `chats/${id}/export`, `chats/${id}/files/a`].map(
      (path) => ['GET', `/api/${path}`],
    ),
    ...['chats', `chats/${id}/messages`, 'cards/x/answer'].map((path) => ['POST', `/api/${path}`]),
  ]
  const local = { host: '127.0.0.1', 'x-forwarded-for': '127.0.0.1', 'x-real-ip': '127.0.0.1' }
  for (const headers of [
    {},
    local,
    { authorization: 'Bearer wrong' },
    { authorization: 'Bearer ' },
  ]) {
    for (const [method, path] of routes) {
      expect([path, await statusOf(gateway, method, path, headers)]).toEqual([path, 401])
    }
    for (const path of ['/api/events', `/api/chats/${id}/events?token=${gateway.token}`]) {
      expect(await socketStatus(gateway, path, headers)).toBe(401)
    }
  }
  for (const path of ['/healthz', '/readyz']) expect(await statusOf(gateway, 'GET', path)).toBe(200)
})

test('a link signs in once; its cookie survives a restart and ends with sign-out', async () => {
  const gateway = await startGateway()
  const { code, header, cookie } = await signIn(gateway)
  expect(header).toMatch(/HttpOnly.*SameSite=Strict/)
  expect((await gateway.fetch('/api/sign-in', { code })).status).toBe(401)
  const data = join(gateway.state, 'data')
  const stored = readdirSync(data).map((name) => readFileSync(join(data, name), 'latin1'))
  for (const secret of [code, cookie.split('=')[1]]) {
    expect(stored.join() + gateway.output).not.toContain(secret)
  }

  await gateway.crashAndRestart()
  const socket = new WebSocket(`${gateway.url.replace('http', 'ws')}/api/events`, {
    headers: { cookie },
  })
  await once(socket, 'open')
  const closed = once(socket, 'close')
  expect(await statusOf(gateway, 'POST', '/api/sign-out', { cookie })).toBe(200)
  expect((await closed)[0]).toBe(4401)
  expect(await statusOf(gateway, 'GET', '/api/chats', { cookie })).toBe(401)
})

test('other sites are refused, on sockets too, and the public address is served', async () => {
  const gateway = await startGateway()
  const { cookie } = await signIn(gateway)
  for (const origin of ['https://other.example', 'http://127.0.0.1:1', 'null']) {
    expect(await statusOf(gateway, 'POST', '/api/chats', { cookie, origin })).toBe(403)
    expect(await socketStatus(gateway, '/api/events', { cookie, origin })).toBe(403)
  }
  expect(await socketStatus(gateway, '/api/events', { cookie, origin: gateway.url })).toBe(101)

  const authorization = `Bearer ${gateway.token}`
  const under = (host) => statusOf(gateway, 'GET', '/api/chats', { authorization, host })
  expect(await under('localhost:49731')).toBe(200)
  expect(await under('gate.example')).toBe(403)
  expect(await statusOf(gateway, 'GET', '/healthz', { host: 'gate.example' })).toBe(200)
  gateway.writeConfig({ publicUrl: 'https://gate.example/' })
  await expect.poll(() => under('gate.example')).toBe(200)
  expect((await gateway.cli('link')).stdout).toMatch(/^https:\/\/gate\.example\/sign-in#/)
})

test('a malformed request is told what is wrong', async () => {
  const gateway = await startGateway()
  const { id } = await gateway.newChat()
  const messages = `/api/chats/${id}/messages`
  await expect(gateway.json(messages, {})).rejects.toThrow(/400: "text" is wrong/)
  await expect(gateway.json(messages, { text: 'a', txet: 1 })).rejects.toThrow(/400.*txet/)
  await expect(gateway.json(messages, { text: ' \n' })).rejects.toThrow(/400: The message is empty/)
  await expect(gateway.json(messages, { text: 'x'.repeat(200_001) })).rejects.toThrow(
    /413.*200,000/,
  )
  await expect(gateway.json('/api/chats/nope/messages', { text: 'a' })).rejects.toThrow(/404/)
  await expect(gateway.json('/api/chats/nope/files/a')).rejects.toThrow(
    /404: There is no such chat/,
  )
  await expect(gateway.json('/api/nothing')).rejects.toThrow(/404: No such route/)
  await expect(gateway.json('/api/chats/%zz')).rejects.toThrow(/400/)
  const headers = { authorization: `Bearer ${gateway.token}`, 'content-type': 'application/json' }
  expect(await statusOf(gateway, 'POST', messages, headers, '{"text":')).toBe(400)
  expect(await socketStatus(gateway, `/api/chats/${id}/events?after=x`, headers)).toBe(400)
  expect(await socketStatus(gateway, '/api/chats/nope/events', headers)).toBe(404)
  expect((await gateway.json(`/api/chats/${id}`)).seq).toBe(0)
})

test('a request may name the whole address, as a proxy can, or carry a fragment', async () => {
  const gateway = await startGateway()
  async function statusOf(path) {
    const headers = { authorization: `Bearer ${gateway.token}` }
    const [response] = await once(request(gateway.url, { path, headers }).end(), 'response')
    return response.resume().statusCode
  }
  expect(await statusOf(`${gateway.url}/api/chats?limit=1`)).toBe(200)
  expect(await statusOf('/api/chats/none#%zz')).toBe(404)
})

test('a socket gives the journal from its cursor, however slowly it is read', async () => {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  await chat.ask(`say('first')`)
  const after = chat.transcript.seq
  const late = gateway.socket(`/api/chats/${chat.id}/events?after=${after}`)
  const frames = []
  late.on('message', (data) => frames.push(JSON.parse(data)))
  await once(late, 'open')
  late.pause()
  const { text } = await chat.ask(`for (let n = 0; n < 20000; n++) say('é'.repeat(300) + n)`)
  expect(text).toBe(Array.from({ length: 20_000 }, (_, n) => 'é'.repeat(300) + n).join(''))

  late.resume()
  await expect.poll(() => frames.at(-1)?.type).toBe('turn_end')
  // A reader who is far behind gets text merged, so the frames themselves may differ.
  const folded = emptyTranscript()
  for (const event of [...chat.events.slice(0, after), ...frames]) applyEvent(folded, event)
  expect(folded).toEqual(chat.transcript)
})

test('chats are listed newest first, a page at a time, and exported whole', async () => {
  const gateway = await startGateway()
  const [old, middle, recent] = [
    await gateway.newChat(),
    await gateway.newChat(),
    await gateway.newChat(),
  ]
  await old.askAndAllow("run echo '```'")
  const first = await gateway.json('/api/chats?limit=2')
  expect(first).toMatchObject({ more: true, chats: [{ id: old.id, title: "run echo '```'" }, {}] })
  const second = await gateway.json(`/api/chats?limit=2&after=${first.chats[1].id}`)
  expect(new Set([first.chats[1].id, second.chats[0].id])).toEqual(new Set([middle.id, recent.id]))
  expect(second.more).toBe(false)

  const markdown = await (await gateway.fetch(`/api/chats/${old.id}/export`)).text()
  expect(markdown).toContain("````sh\necho '```'\n````")
  expect(markdown).toMatch(/> run echo[^]*Allowed by Owner[^]*exit code 0/)
})
