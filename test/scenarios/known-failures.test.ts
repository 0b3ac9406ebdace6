// Faults that similar gateways have had with agents and browsers. Those of each chat app are with its tests.
import { once } from 'node:events'
import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { openGate, sh, startPuppetGateway, workspaceProcesses } from '../support/puppet.ts'
import { startTelegram } from '../support/telegram.ts'

test('row 14: the agent’s environment is an allow-list', async () => {
  const telegram = await startTelegram()
  const gateway = await startPuppetGateway({ ...telegram.env, SOME_KEY: 'hush', TZ: 'UTC' })
  const environment = await sh(await gateway.newChat(), 'env')
  expect(environment).toContain('TZ=UTC')
  for (const secret of [telegram.token, gateway.token, 'hush'])
    expect(environment).not.toContain(secret)
})

test('row 15: ten chats whose agents fork leave no more than the cap, and then nothing', async (context) => {
  needConfinement('none', context)
  const gateway = await startPuppetGateway({ POSTERN_MAX_AGENTS: '2', POSTERN_CONFINE: 'none' })
  for (let chat = 0; chat < 10; chat++) await (await gateway.newChat()).ask(`daemon('forked')`)
  const forks = () => workspaceProcesses(gateway).filter((line) => line.startsWith('sh -c while'))
  await expect.poll(forks).toHaveLength(2)
  await gateway.stop()
  await expect.poll(() => workspaceProcesses(gateway)).toEqual([])
})

test('row 16: a quiet turn has no time limit, and a late result never ends the next', async () => {
  const gateway = await startPuppetGateway({ POSTERN_IDLE_SECONDS: '0.01' })
  const chat = await gateway.newChat()
  await chat.send(`say('begun'); await cancelled; say(' and late'); await gate('go')`)
  await chat.until(() => chat.text())
  await chat.send('/stop')
  const next = chat.ask(`say('next')`)
  await chat.until(() => chat.text(1) === 'begun and late' && chat.transcript.waiting.length)
  openGate(gateway, 'go')
  expect(await next).toMatchObject({ turn: 2, outcome: 'done', text: 'next' })
})

test('row 19: a socket that drops mid-turn gets what it missed, open cards and the true state', async () => {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  await chat.send(`say('seen'); await gate('go'); say(' missed'); await ask('make')`)
  await chat.until(() => chat.text())
  chat.socket.terminate()
  await once(chat.socket, 'close')
  openGate(gateway, 'go')
  await expect
    .poll(async () => (await gateway.json(`/api/chats/${chat.id}`)).state)
    .toBe('needs_you')

  const missed = []
  const socket = gateway.socket(`/api/chats/${chat.id}/events?after=${chat.transcript.seq}`)
  socket.on('message', (data) => missed.push(JSON.parse(data)))
  await expect
    .poll(() => missed)
    .toMatchObject([{ text: ' missed' }, { type: 'tool' }, { card: { state: 'open' } }])
})
