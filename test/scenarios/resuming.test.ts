import { expect, test } from 'vitest'
import { startPuppetGateway, workspaceProcesses } from '../support/puppet.ts'

const agents = (gateway) => workspaceProcesses(gateway).filter((line) => /^\S*node /.test(line))

/** A chat that has had a turn, on a gateway that has been started again with these variables. */
async function dormantChat(env = {}) {
  const gateway = await startPuppetGateway({ POSTERN_LOG_LEVEL: 'debug' })
  const earlier = await gateway.newChat()
  await earlier.ask(`say('hello')`)
  await gateway.stop()
  Object.assign(gateway.env, env)
  await gateway.start()
  const chat = gateway.chat(earlier.id)
  await chat.turnEnd(1)
  return { gateway, chat, open: () => gateway.json(`/api/chats/${chat.id}/warm`, {}) }
}

test('opening a dormant chat loads its session once, and the prompt uses that', async () => {
  const { gateway, chat, open } = await dormantChat()
  await Promise.all([open(), open()])
  await gateway.logged(/resumed ahead/)
  expect(await gateway.json(`/api/chats/${chat.id}`)).toMatchObject({ state: 'idle' })
  const loadedBy = Date.now()

  const { text } = await chat.ask(`say(opened + ' ' + performance.timeOrigin)`)
  const [how, startedAt] = text.split(' ')
  expect(how).toBe('loaded')
  expect(Number(startedAt)).toBeLessThan(loadedBy)
  expect(agents(gateway)).toHaveLength(1)
})

test('/resume does the same', async () => {
  const { gateway, chat } = await dormantChat()
  await (await gateway.newChat()).command(`/resume ${chat.id}`)
  expect(await gateway.logged(/A chat was resumed ahead/)).toBeTruthy()
})

test('a prompt that comes meanwhile waits for it, and a /clear ends it', async () => {
  const { gateway, chat, open } = await dormantChat()
  await open()
  expect((await chat.ask('say(opened)')).text).toBe('loaded')

  await gateway.crashAndRestart()
  await open()
  const again = gateway.chat(chat.id)
  await again.send('/clear')
  expect((await again.ask('say(opened)')).text).toBe('new')
})

test('a session that cannot be loaded is not given up because someone looked', async () => {
  const { gateway, chat, open } = await dormantChat({ POSTERN_PUPPET_LOAD: 'fails' })
  await open()
  await gateway.logged(/not resumed ahead/)
  await gateway.stop()
  gateway.env.POSTERN_PUPPET_LOAD = 'works'
  await gateway.start()

  const again = gateway.chat(chat.id)
  expect((await again.ask('say(opened)')).text).toBe('loaded')
  expect([again.notices(), again.cards()]).toEqual([[], []])
})

test('looking at a chat does not take the agent of another', async () => {
  const { gateway, open } = await dormantChat({ POSTERN_MAX_AGENTS: '1' })
  const other = await gateway.newChat()
  await other.ask(`say('hello')`)
  await open()
  expect((await other.ask('say(opened)')).text).toBe('new')
})

test('a chat that is only being looked at gives its slot up, even while it loads', async () => {
  const { gateway, open } = await dormantChat({
    POSTERN_MAX_AGENTS: '1',
    POSTERN_PUPPET_LOAD: 'hangs',
    POSTERN_START_SECONDS: '600',
  })
  await open()
  await expect.poll(() => agents(gateway)).toHaveLength(1)

  const other = await gateway.newChat()
  expect((await other.ask('say(opened)')).text).toBe('new')
  expect(other.notices().join()).not.toMatch(/busy/)
})
