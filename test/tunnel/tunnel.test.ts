import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { inflateSync } from 'node:zlib'
import { create } from 'tar'
import { encode } from 'uqr'
import { expect, onTestFinished, test } from 'vitest'
import { TOKENS } from '../stand-ins/tunnel/edge.js'
import { needConfinement } from '../support/confinement.ts'
import { runApproved } from '../support/escapes.ts'
import { ROOT, scratch, startGateway } from '../support/gateway.ts'
import { startProxy } from '../support/proxy.ts'
import { startBot } from '../support/telegram.ts'
import { askAs, startEdge, tunnelStep } from '../support/tunnel.ts'

const portOf = (gateway) => new URL(gateway.url).port
const answersTo = async (gateway, host) =>
  (await askAs(portOf(gateway), host, '/api/me')).status === 401

/** Whether each square of a one-bit PNG, eight pixels wide, is dark. */
function squaresOf(png) {
  const size = png.readUInt32BE(16) / 8
  const bytes = inflateSync(png.subarray(png.indexOf('IDAT') + 4))
  const row = (y) => [...bytes.subarray(y * 8 * (size + 1) + 1).subarray(0, size)]
  return Array.from({ length: size }, (_, y) => row(y).map((byte) => byte === 0))
}

test('a quick tunnel is started from a chat, kept up, and each new address is sent', async () => {
  const edge = await startEdge()
  // Unconfined, nothing else ends the program of a killed gateway.
  const { gateway, owner, member } = await startBot({
    env: { ...edge.env, POSTERN_CONFINE: 'none' },
  })
  await member.ask('/tunnel cloudflare', 'Only an owner')
  const offer = await owner.ask('/tunnel', 'No tunnel is on')
  expect(edge.runs).toEqual([])
  await owner.press(offer, 'Cloudflare quick')
  const first = 'https://stand-in-1.trycloudflare.com'
  await owner.sees(first)
  const { file } = await owner.sees((message) => message.file)
  expect(squaresOf(file.content)).toEqual(encode(first, { border: 4 }).data)
  await owner.ask('/web', `${first}/sign-in`)

  // Its program mends a lost connection, and so keeps the address.
  edge.latest.order({ lost: true })
  expect((await tunnelStep(gateway, /is cut off/)).state).toBe('problem')
  edge.latest.order({ connected: true })
  await tunnelStep(gateway, /is open.*stand-in-1\./)

  edge.latest.order({ error: 'Unauthorized: Tunnel not found' })
  await owner.sees('https://stand-in-2.')
  expect(await answersTo(gateway, 'stand-in-1.trycloudflare.com')).toBe(false)
  expect(await answersTo(gateway, 'stand-in-2.trycloudflare.com')).toBe(true)

  await gateway.stop('SIGKILL')
  await edge.latest.closed
  await gateway.start()
  await owner.sees('https://stand-in-3.')
  await owner.ask('/tunnel off', 'is off')
  await edge.latest.closed
  expect(await answersTo(gateway, 'stand-in-3.trycloudflare.com')).toBe(false)
  expect(member.screen()).not.toContain('stand-in')
})

test('a named tunnel learns its address, tells it once, and keeps its token from chats', async (context) => {
  needConfinement('bubblewrap', context)
  const edge = await startEdge()
  const { gateway, owner } = await startBot({ env: edge.env })
  await owner.ask('/tunnel cloudflare-named', 'on the set-up page first')
  const start = (cloudflareToken) =>
    gateway.act('tunnel', 'start cloudflare-named', { cloudflareToken })
  await expect(start('6ff42ae2-765d-4adf-8112-31c55c1551ef')).rejects.toThrow('not a whole token')
  edge.route('other.example.com', 'http://localhost:1')
  await start(`sudo cloudflared service install ${TOKENS.named}\n`)
  await tunnelStep(gateway, /No hostname of the tunnel leads to http:\/\/127.0.0.1:\d+/)
  edge.route('postern.example.com', `http://localhost:${portOf(gateway)}`)
  await owner.sees((message) => message.file)

  const look = `cat /proc/[0-9]*/cmdline /proc/[0-9]*/environ ${gateway.state}/config.json | tr '\\0' ' '`
  const { output } = await runApproved(await gateway.newChat(), look)
  expect(output).toContain('POSTERN_WORKSPACE')
  expect([output, edge.latest.args].join()).not.toMatch(/TUNNEL_TOKEN|eyJ/)

  await gateway.stop()
  await gateway.start()
  await tunnelStep(gateway, /is open/)
  await owner.ask('/status')
  expect(owner.texts.filter((text) => text.includes('https://postern.example.com'))).toHaveLength(1)
})

test('a failure shows its cause and the command for the host, and stops nothing', async () => {
  const edge = await startEdge()
  const proxy = { SANDBOX_NAME: 'box', http_proxy: 'http://127.0.0.1:1', NO_PROXY: '127.0.0.1' }
  const { gateway, owner } = await startBot({
    env: { ...edge.env, ...proxy, POSTERN_SANDBOX_FORGE_PROBES: 'http://127.0.0.1:1/' },
  })
  await owner.ask('/tunnel')
  const wrong = 'aRevokedAuthtoken_0123456789'
  await gateway.act('tunnel', 'start ngrok', { ngrokToken: wrong })
  const step = await tunnelStep(gateway, /ngrok failed: .*authtoken: \[secret\] ERR_NGROK_107/)
  expect(step.command).toBe(`ngrok http ${gateway.url}`)
  await owner.sees(step.command)
  await expect.poll(() => edge.runs.length).toBeGreaterThan(1)
  expect((await gateway.cli('doctor')).stdout).toMatch(/FAILED Tunnel: .*\n.*Fix: .*ngrok http/)
  expect((await (await gateway.newChat()).ask('hello')).text).toContain('demo agent')
  expect(owner.texts.filter((text) => text.includes('ngrok failed'))).toHaveLength(1)
  expect(gateway.output + owner.screen()).not.toContain(wrong)

  await gateway.act('tunnel', 'start ngrok', {
    ngrokToken: `ngrok config add-authtoken ${TOKENS.ngrok}`,
    ngrokDomain: 'Mine.ngrok-free.dev/',
  })
  await tunnelStep(gateway, /is open.* https:\/\/mine\.ngrok-free\.dev$/)
  expect(edge.latest.config).toContain('web_addr: false')
  edge.latest.order({ lost: true })
  await tunnelStep(gateway, /cut off: failed to dial/)
  await gateway.act('tunnel', 'start ngrok', { ngrokDomain: 'mine.ngrok-free.dev' })
  await tunnelStep(gateway, /is open/)
  edge.latest.order({ lost: true })
  await tunnelStep(gateway, /cut off/)

  const onHost = await gateway.act('tunnel', 'address', { url: 'laptop.tail1234.ts.net' })
  expect(onHost).toMatchObject({ state: 'done', link: { url: 'https://laptop.tail1234.ts.net' } })
  await edge.latest.closed
  expect(await answersTo(gateway, 'laptop.tail1234.ts.net')).toBe(true)
})

test('a visitor is known by the tunnel’s word, and cannot choose it or flood others out', async () => {
  const edge = await startEdge()
  const env = { ...edge.env, POSTERN_TUNNEL_PROVIDER: 'ngrok', NGROK_AUTHTOKEN: TOKENS.ngrok }
  const gateway = await startGateway({ env })
  expect((await tunnelStep(gateway, /is open/)).actions).toEqual([])
  const { port, hostname } = edge.latest
  const open = (to, host, from) =>
    askAs(to, host, '/api/pairing', { renew: true }, { 'x-forwarded-for': from })
  async function addressOf(...request) {
    const { code } = (await open(...request)).body
    return (await gateway.json('/api/pairing/find', { code })).address
  }
  expect(await addressOf(port, hostname, '192.0.2.1')).toBe('203.0.113.7')
  expect(await addressOf(portOf(gateway), 'localhost', '192.0.2.1')).toBe('127.0.0.1')

  // As the service would pass on one household's many addresses.
  const flood = (each) => open(portOf(gateway), hostname, `2001:db8:7:${each}::1`)
  const answers = await Promise.all(Array.from({ length: 50 }, (_, each) => flood(each)))
  expect(answers.filter(({ status }) => status === 429)).toHaveLength(2)
  expect(await addressOf(port, hostname, '192.0.2.1')).toBe('203.0.113.7')
})

async function serve(content) {
  const requests = []
  const server = createServer(({ url }, response) => {
    requests.push(url)
    response.end(content)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { requests, origin: `http://127.0.0.1:${server.address().port}` }
}

test('a download that is not the pinned one is never run', async () => {
  const { origin, requests } = await serve('#!/bin/sh\n')
  const proxy = await startProxy({ 'github.com': origin })
  const env = { ...proxy.env, PATH: '', POSTERN_CONFINE: 'none' }
  const gateway = await startGateway({ env, config: { tunnel: { provider: 'cloudflare' } } })
  await tunnelStep(gateway, /failed: The download does not match the pinned SHA-256/)
  await gateway.act('tunnel', 'start cloudflare')
  await expect.poll(() => requests.length).toBe(2)
  await tunnelStep(gateway, /does not match/)
  expect(requests[0]).toMatch(/^\/cloudflare\/cloudflared\/releases\/download\/.*\/cloudflared-/)
  expect(readdirSync(join(gateway.state, 'tools/tunnel/cloudflared'))).toEqual([])
})

test.for(['burrow', 'burrow.tgz'])(
  'the manual’s own tunnel works, fetched once as %s',
  async (name) => {
    const program =
      '#!/bin/sh\necho "Forwarding https://hole.example.com to $2" >&2; exec sleep 600\n'
    const packed = () => create({ cwd: scratch({ burrow: program }), gzip: true }, ['burrow'])
    const content = name === 'burrow' ? program : Buffer.concat(await Array.fromAsync(packed()))
    const { origin, requests } = await serve(content)
    const build = {
      url: `${origin}/${name}`,
      sha256: createHash('sha256').update(content).digest('hex'),
    }
    const source = /```js\n(.*?)```/s
      .exec(readFileSync(join(ROOT, 'docs/tunnels.md'), 'utf8'))[1]
      .replace("'zod'", JSON.stringify(join(ROOT, 'node_modules/zod/index.js')))
      .replace('onHost:', `build: ${JSON.stringify(build)}, $&`)
    const plugins = [join(scratch({ 'burrow.mjs': source }), 'burrow.mjs')]
    const gateway = await startGateway({ config: { plugins, tunnel: { provider: 'burow' } } })
    await tunnelStep(gateway, /no tunnel called burow\. There are cloudflare, .*burrow/)
    for (const action of ['start burrow', 'stop', 'start burrow']) {
      await gateway.act('tunnel', action)
      await tunnelStep(gateway, action === 'stop' ? /Start a tunnel/ : /hole\.example\.com/)
    }
    expect(requests).toHaveLength(1)
  },
)
