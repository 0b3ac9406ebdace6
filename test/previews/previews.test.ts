import { once } from 'node:events'
import { beforeEach, expect, test } from 'vitest'
import { Client } from '../support/client.ts'
import { needConfinement } from '../support/confinement.ts'
import { startGateway } from '../support/gateway.ts'
import { startEdge } from '../support/tunnel.ts'
import { guestOf, listing, ownerOf, previewOf, project, served, Visitor } from './support.ts'

beforeEach((context) => needConfinement('none', context))

const NOTES = `# Notes
<script>alert(1)</script>

A <kbd>key<img src=x onerror=alert(1) ![a picture](secret.png) [near](secret.md) [odd](javascript:alert(1)) [far](https://example.com/)`

test('a server sees a visitor at localhost, and nothing of Postern’s passes either way', async () => {
  const { gateway, port, api } = await served()
  const owner = await ownerOf(gateway, api)
  const { origin } = owner.link
  const cookie = `a=1; ${owner.headers.cookie}; postern-12345678=the-apps; b=2`
  const headers = { cookie, origin, referer: `${origin}/from`, 'x-forwarded-host': 'localhost' }
  const body = 'x'.repeat(3e6)
  const seen = JSON.parse((await owner.ask('/a/b.js', { method: 'PUT', headers, body })).body)
  expect(seen).toMatchObject({ method: 'PUT', url: '/a/b.js', body })
  expect(seen.headers).toEqual({
    host: `localhost:${port}`,
    origin: `http://localhost:${port}`,
    referer: `http://localhost:${port}/from`,
    cookie: 'a=1; b=2',
    connection: 'keep-alive',
    'content-length': '3000000',
  })

  const wanted = new URLSearchParams([
    ['set-cookie', 'own=1; Domain=localhost; Path=/'],
    ['set-cookie', 'postern-12345678=planted'],
    ['set-cookie', '=postern-preview=planted'],
    ['location', `http://localhost:${port}/next`],
    ['clear-site-data', '"cookies"'],
    ['cache-control', 'public, max-age=31536000'],
  ])
  const answer = await owner.ask(`/?${wanted}`)
  expect(answer.headers).toMatchObject({
    'set-cookie': ['own=1; Path=/'],
    location: `${origin}/next`,
    'cache-control': 'private, no-cache',
  })
  expect(answer.headers).not.toHaveProperty('clear-site-data')

  for (const path of ['/garbage', '/drop']) expect(await owner.status(path)).toBe(503)
  expect(await owner.status('http://localhost/')).toBe(400)
  const open = await owner.socket({ origin })
  open.socket.write(' again')
  await expect.poll(() => open.heard).toBe('hello again')
  await gateway.stop()
  expect(await gateway.exited).toEqual([0, null])
})

test('many requests at once all arrive, among others that are given up or reset', async () => {
  const { gateway, api } = await served()
  const guest = await guestOf(gateway, api)
  const statuses = Array.from({ length: 100 }, (_, index) => {
    const sent = (index % 2 ? guest : new Visitor(guest.link)).send('/stream', {
      headers: index % 3 ? {} : { connection: 'upgrade', upgrade: 'websocket' },
    })
    sent.on('error', () => {}).on('finish', () => sent.socket.resetAndDestroy())
    return guest.status(`/${index}`)
  })
  expect(new Set(await Promise.all(statuses))).toEqual(new Set([200]))
  await gateway.stop()
  expect(await gateway.exited).toEqual([0, null])
  expect(gateway.output).not.toMatch(/warning|error/i)
})

test('a preview’s host has none of the app’s routes, and its keys open nothing else', async () => {
  const { gateway, chat, api } = await served({ POSTERN_TRUSTED_PROXIES: '127.0.0.1' })
  const guest = await guestOf(gateway, api)
  const stranger = new Visitor(guest.link)
  const app = new URL(gateway.url).host
  const asApp = { headers: { authorization: `Bearer ${gateway.token}`, 'x-forwarded-host': app } }
  for (const path of ['/', '/api/chats', '/healthz']) {
    expect(await stranger.status(path, asApp)).toBe(401)
    expect(JSON.parse((await guest.ask(path, asApp)).body).url).toBe(path)
  }
  expect(await stranger.socket()).toBe(401)
  expect(await guest.socket({ origin: 'http://other.localhost' })).toBe(403)
  const embedded = { 'sec-fetch-site': 'same-site', 'sec-fetch-dest': 'script' }
  expect(await guest.status('/', { headers: embedded })).toBe(403)

  const key = guest.link.searchParams.get('key')
  const headers = { host: app, authorization: `Bearer ${key}` }
  expect(await guest.status('/api/chats', { headers })).toBe(401)
  await guest.ask('/quit')
  await chat.send('/sh echo hello >a.md')
  await expect.poll(() => chat.file('a.md')).toBeTruthy()
  const { id } = await previewOf(chat, { path: 'a.md' })
  const elsewhere = { headers: { host: `${id}.localhost` } }
  for (const path of ['/', `/.postern/enter?key=${key}`])
    expect(await guest.status(path, elsewhere)).toBe(401)

  const owner = await ownerOf(gateway, api)
  const second = new Visitor(owner.link)
  expect(await second.enter()).toBe(401)
  second.headers.cookie = `postern-preview=${owner.link.searchParams.get('key')}`
  expect(await second.status('/')).toBe(401)
})

test('the app’s cookie is void on what a neighbour causes, and a planted one does not hide it', async () => {
  const gateway = await startGateway()
  const [, code] = /#(\S+)/.exec((await gateway.cli('link')).stdout)
  const [cookie] = (await gateway.fetch('/api/sign-in', { code })).headers
    .getSetCookie()[0]
    .split(';')
  const status = (headers) => new Visitor(gateway.url).status('/api/me', { headers })
  expect(await status({ cookie, 'sec-fetch-site': 'same-origin' })).toBe(200)
  expect(await status({ cookie, 'sec-fetch-site': 'same-site' })).toBe(401)
  expect(await status({ cookie: `${cookie.split('=')[0]}=planted; ${cookie}` })).toBe(200)
})

test('when a link expires, its sockets and streams are cut, and the owner’s are not', async () => {
  const { gateway, chat, api } = await served({ POSTERN_PREVIEWS_SHARE_SECONDS: '3' })
  const owner = await ownerOf(gateway, api)
  const guest = await guestOf(gateway, api)
  const [kept, cut] = [await owner.socket(), await guest.socket()]
  const [stream] = await once(guest.send('/stream'), 'response')
  await Promise.all([cut.closed, once(stream.resume(), 'error')])
  expect([await guest.status('/'), await guest.enter(), await guest.socket()]).toEqual([
    401, 401, 401,
  ])
  expect((await listing(chat)).previews[0].shares).toEqual([])
  kept.socket.write('!')
  await expect.poll(() => kept.heard).toBe('hello!')
})

test('ending a link, revoking a device, closing the preview and deleting the chat each cut off', async () => {
  const { gateway, chat, port, api } = await served()
  async function expectCut(visitors, deed, status) {
    const sockets = await Promise.all(visitors.map((visitor) => visitor.socket()))
    await deed()
    await Promise.all(sockets.map(({ closed }) => closed))
    for (const visitor of visitors) await expect.poll(() => visitor.status('/')).toBe(status)
  }
  const [guest, bystander] = [await guestOf(gateway, api), await guestOf(gateway, api)]
  await expectCut([guest], () => gateway.call(`DELETE ${api}/shares/${guest.share}`), 401)

  const script = new Client(gateway.url, /[\w-]{43}/.exec((await gateway.cli('token')).stdout)[0])
  const [{ id: device }] = (await gateway.json('/api/devices')).devices
  const its = [await ownerOf(script, api), await guestOf(script, api)]
  await expectCut(its, () => gateway.call(`DELETE /api/devices/${device}`), 401)

  expect(await bystander.status('/')).toBe(200)
  await expectCut([bystander], () => gateway.call(`DELETE ${api}`), 404)

  const last = await guestOf(gateway, (await previewOf(chat, { port })).api)
  await expectCut([last], () => gateway.call(`DELETE /api/chats/${chat.id}?force=true`), 404)
  const { stdout: audit } = await gateway.cli('audit')
  expect(audit).toContain('previews.shared')
  expect(audit + gateway.output).not.toContain(guest.link.searchParams.get('key'))
})

test('a Markdown file is shown alone, with nothing in it that runs or loads', async () => {
  const files = { 'notes.md': NOTES, 'secret.md': 'hush', 'slow.md': '[a]('.repeat(100_000) }
  const gateway = await startGateway({ env: { POSTERN_PROJECT: project(files) } })
  const chat = await gateway.newChat()
  const guest = await guestOf(gateway, (await previewOf(chat, { path: 'notes.md' })).api)
  const { body, headers } = await guest.ask('/')
  expect(body).toContain('<h1>Notes</h1>')
  expect(body).not.toMatch(/<script|<img|<kbd/)
  expect(body.match(/href="[^"]*"/g)).toEqual(['href="https://example.com/"'])
  expect(headers['content-security-policy']).toMatch(/^sandbox .*default-src 'none'/)
  for (const path of ['/secret.md', '/notes.md', '/../secret.md', '/api/chats'])
    expect(await guest.status(path)).toBe(404)
  expect(await guest.socket()).toBe(404)

  const slow = await guestOf(gateway, (await previewOf(chat, { path: 'slow.md' })).api)
  expect(await slow.status('/')).toBe(200)

  await chat.send(
    '/sh mkfifo fifo.md; ln -s /etc/passwd out.md; truncate -s 1G big.md; echo odd >"-a\nb.md"; echo "# New" >notes.md',
  )
  await expect.poll(async () => (await guest.ask('/')).body).toContain('<h1>New</h1>')
  for (const [target, status] of [
    [{ path: '-a\nb.md' }, 200],
    [{ path: '../notes.md' }, 403],
    [{ path: '/etc/notes.md' }, 403],
    [{ path: 'out.md' }, 403],
    [{ path: 'fifo.md' }, 404],
    [{ path: 'big.md' }, 413],
    [{ path: 'server.mjs' }, 400],
    [{ port: 0 }, 400],
    [{ port: 80, path: 'notes.md' }, 400],
  ]) {
    const answer = await gateway.call(`POST /api/chats/${chat.id}/previews`, target)
    expect.soft(answer.status, JSON.stringify(target)).toBe(status)
  }
})

test('a tunnel runs from when it is asked for until it is not needed, and never leads to the app', async () => {
  const edge = await startEdge()
  const times = { POSTERN_PREVIEWS_SHARE_SECONDS: '6', POSTERN_PREVIEWS_IDLE_SECONDS: '4' }
  const { gateway, chat, api } = await served({ ...edge.env, ...times })
  const local = await guestOf(gateway, api)
  expect(edge.runs).toEqual([])
  const tunnel = async () => (await listing(chat)).previews[0].tunnel
  async function start() {
    await gateway.json(`${api}/tunnel`, {})
    await expect.poll(tunnel).toHaveProperty('url')
    return edge.latest
  }

  const first = await start()
  const guest = await guestOf(gateway, api, first.port)
  expect(guest.link.origin).toBe('https://stand-in-1.trycloudflare.com')
  const { closed } = await guest.socket()
  const asApp = { host: new URL(gateway.url).host, authorization: `Bearer ${gateway.token}` }
  const stranger = new Visitor(local.link, first.port)
  expect(await stranger.status('/api/chats', { headers: asApp })).toBe(401)
  expect(await stranger.enter()).toBe(401)
  expect((await gateway.step('tunnel')).link).toBeUndefined()
  await Promise.all([closed, first.closed])
  expect(await tunnel()).toBeUndefined()

  const second = await start()
  await gateway.call(`DELETE ${api}/tunnel`)
  await second.closed
  const third = await start()
  await gateway.call(`DELETE ${api}`)
  await third.closed
})
