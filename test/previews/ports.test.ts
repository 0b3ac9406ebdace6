import { once } from 'node:events'
import { createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { Gateway, startGateway } from '../support/gateway.ts'
import { likeTheImage } from '../support/groups.ts'
import { openTerminal } from '../support/terminal.ts'
import {
  guestOf,
  listing,
  onlyPort,
  previewOf,
  project,
  serve,
  served,
  SERVER,
  Visitor,
} from './support.ts'

const MODES = ['none', 'bubblewrap', 'groups']
/** The line ends once the server listens. */
const IN_BACKGROUND = 'node server.mjs >log 2>&1 & until [ -s log ]; do sleep 0.05; done'

async function gatewayUnder(mode, context, more) {
  needConfinement(mode, context)
  const env = { POSTERN_CONFINE: mode, POSTERN_TRUST: 'auto', ...more }
  if (mode !== 'groups') return startGateway({ env: { ...env, POSTERN_PROJECT: project() } })
  const { env: places, install } = likeTheImage({ 'server.mjs': SERVER }, context)
  return install(new Gateway({ env: { ...env, ...places } })).start()
}

test.for(MODES)('a chat has its own ports, and no others: %s', async (mode, context) => {
  const gateway = await gatewayUnder(mode, context)
  const [chat, other] = [await gateway.newChat(), await gateway.newChat()]
  const port = await serve(chat, '/sh env -i "$(command -v node)" server.mjs')
  const others = await serve(other, 'run node server.mjs 0 0.0.0.0')
  expect((await listing(chat)).ports).toEqual([{ port, program: 'node server.mjs' }])

  for (const foreign of [others, Number(new URL(gateway.url).port)]) {
    expect(await gateway.call(`POST /api/chats/${chat.id}/previews`, { port: foreign })).toEqual({
      status: 404,
      error: `Nothing of this workspace listens on port ${foreign}.`,
    })
  }
  const guest = await guestOf(gateway, (await previewOf(other, { port: others })).api)
  expect(await guest.status('/')).toBe(200)
})

test('a server that wears another chat’s mark is still its own chat’s', async (context) => {
  const gateway = await gatewayUnder('bubblewrap', context)
  const [chat, other] = [await gateway.newChat(), await gateway.newChat()]
  await chat.send('/sh printf %s "$POSTERN_WORKSPACE" >mark')
  await expect.poll(() => chat.file('mark')).toBeTruthy()
  await serve(other, `/sh POSTERN_WORKSPACE=${await chat.file('mark')} node server.mjs`)
  expect((await listing(chat)).ports).toEqual([])
})

test('a port that another program takes over is not reached, until the chat has it again', async (context) => {
  needConfinement('none', context)
  const { gateway, chat, port, api } = await served()
  const guest = await guestOf(gateway, api)
  expect(await guest.status('/')).toBe(200)
  await guest.ask('/quit')
  await expect.poll(async () => (await listing(chat)).ports).toEqual([])

  const reached = []
  const stranger = createServer((socket) => reached.push(socket.destroy()))
  onTestFinished(() => void stranger.close())
  await once(stranger.listen(port, '127.0.0.1'), 'listening')
  expect((await guest.ask('/')).body).toContain('Nothing of this workspace listens')
  expect(await guest.socket()).toBe(503)
  expect(reached).toEqual([])
  await once(stranger.close(), 'close')

  const other = await gateway.newChat()
  await serve(other, `/sh node server.mjs ${port}`)
  expect(await guest.status('/')).toBe(503)
  await other.send('/stop')
  await expect.poll(async () => (await listing(other)).ports).toEqual([])

  await serve(chat, `/sh node server.mjs ${port} localhost`)
  expect(await guest.status('/')).toBe(200)
})

test.for([
  ['none', 1],
  ['bubblewrap', 0],
  ['groups', 1],
])('what /sh leaves in the background is as the manual says: %s', async ([mode, left], context) => {
  const chat = await (await gatewayUnder(mode, context)).newChat()
  await chat.send(`/sh ${IN_BACKGROUND}`)
  await chat.until(() => chat.events.find(({ tool }) => tool?.status === 'completed'))
  await expect.poll(async () => (await listing(chat)).ports).toHaveLength(left)
})

test.for(MODES)('the agent’s server ends with the agent: %s', async (mode, context) => {
  const gateway = await gatewayUnder(mode, context, { POSTERN_IDLE_SECONDS: '1' })
  const chat = await gateway.newChat()
  await chat.ask(`run ${IN_BACKGROUND}`)
  expect(await chat.file('log')).toMatch(/^Listening/)
  await expect.poll(async () => (await listing(chat)).ports).toEqual([])
})

test.for(MODES)(
  'a terminal’s server is reached behind a published port: %s',
  async (mode, context) => {
    const gateway = await gatewayUnder(mode, context)
    const chat = await gateway.newChat()
    const view = await openTerminal(gateway, chat.id)
    view.type('node server.mjs\r')
    const { api } = await previewOf(chat, { port: await onlyPort(chat) })
    const headers = { host: 'localhost:49152', authorization: `Bearer ${gateway.token}` }
    const { location } = (await new Visitor(gateway.url).ask(`${api}/open`, { headers })).headers
    expect(location).toMatch(/^http:\/\/[a-z]+\.localhost:49152\//)
    const owner = new Visitor(location, new URL(gateway.url).port)
    await owner.enter()
    expect(await owner.status('/')).toBe(200)
  },
)

test.for(MODES)(
  'a terminal’s daemon outlives the agent, and not the terminal: %s',
  async (mode, context) => {
    const gateway = await gatewayUnder(mode, context)
    const chat = await gateway.newChat()
    const view = await openTerminal(gateway, chat.id)
    view.type('setsid -f node server.mjs >log 2>&1\r')
    const port = await onlyPort(chat)
    await chat.ask('run node server.mjs >log 2>&1 &')
    await expect.poll(async () => (await listing(chat)).ports).toHaveLength(2)
    await chat.command('/drop')
    expect(await onlyPort(chat)).toBe(port)
    await gateway.call(`DELETE ${view.path}`)
    await expect.poll(async () => (await listing(chat)).ports).toEqual([])
  },
)
