// Commands and crashes that come at awkward moments.
import { setTimeout as sleep } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { scratch } from '../support/gateway.ts'
import { received, startKiroGateway } from '../support/kiro.ts'
import { openGate, startPuppetGateway, workspaceProcesses } from '../support/puppet.ts'

test('/clear holds when it comes while the agent wakes, and the next message runs', async () => {
  const gateway = await startKiroGateway({ knobs: { modelsMs: 2500 } })
  const chat = await gateway.newChat()
  await chat.command('/model 2')
  await chat.ask('say SECRET')
  await chat.command('/drop')
  await chat.send('say one')
  await expect.poll(() => received(gateway.userHome, 'session/load')).toHaveLength(1)
  await chat.send('/clear')
  const answer = await chat.ask('recall')
  expect(answer.outcome).toBe('done')
  expect(answer.text).not.toContain('SECRET')
  expect(chat.notices().join()).not.toContain('could not be set')
})

test('/stop cancels a /compact', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  await chat.ask(`update({ sessionUpdate: 'available_commands_update', availableCommands: [{ name: 'compact' }] })
    sh('echo "say(\\\\"compacting\\\\"); return cancelled" >resume.js')`)
  await chat.send('/compact')
  await chat.until(() => chat.text() === 'compacting')
  await chat.send('/stop')
  expect((await chat.ask(`say(opened)`)).text).toBe('new')
  expect(chat.items('reply').map(({ text }) => text)).toEqual(['/compact was stopped.'])
})

test.for(['true', 'false'])(
  '/stop ends a set-up or a check that hangs (spare: %s)',
  async (spare, context) => {
    needConfinement('none', context)
    const site = { source: scratch(), setup: 'sleep 601', check: 'sleep 602' }
    const gateway = await startPuppetGateway({ POSTERN_SPARE: spare }, { projects: { site } })
    const sleepers = () => workspaceProcesses(gateway).filter((line) => line.startsWith('sleep'))
    if (spare === 'true') await expect.poll(sleepers).toHaveLength(1)
    const chat = await gateway.newChat()
    await chat.send(`say('withdrawn')`)
    await chat.until(() => /workspace/.test(chat.notices()[0]))
    await chat.send('/stop')
    expect((await chat.ask(`say('here')`)).text).toBe('here')
    expect(chat.notices().join()).toContain('(sleep 601) was stopped before its end')

    await chat.send('/check')
    await expect.poll(sleepers).toContain('sleep 602 ')
    await chat.send('/stop')
    await chat.until(() => chat.notices().at(-1).includes('(sleep 602) was stopped'))
    expect(sleepers()).not.toContain('sleep 602 ')
  },
)

test('a late Allow that the agent has not heard of yet still lets the call through only once', async () => {
  const gateway = await startPuppetGateway()
  const before = await gateway.newChat()
  await before.send(
    `sh(\`echo "await gate('go'); say(await ask('deploy'))" >resume.js\`); await ask('deploy')`,
  )
  const card = await before.openCard()
  await gateway.crashAndRestart()

  const chat = gateway.chat(before.id)
  await chat.send('Carry on.')
  await chat.until(() => chat.transcript.turn?.number === 2)
  await chat.answer(card, 'allow')
  openGate(gateway, 'go')
  await chat.turnEnd(2)
  expect(await chat.ask(`say('last')`)).toMatchObject({ turn: 3 })
  expect(chat.text()).toBe('yes\nlast')
})

test('whatever is sent, pressed or killed, chats settle and no message runs twice', async (context) => {
  needConfinement('none', context)
  const env = { POSTERN_MAX_AGENTS: '2', POSTERN_SPARE: 'true', POSTERN_IDLE_SECONDS: '0.2' }
  const gateway = await startKiroGateway({ env })
  let chats = await Promise.all([1, 2, 3].map(() => gateway.newChat()))
  const answerAll = async (chat, position) => {
    for (const { id, state, choices } of chat.cards()) {
      if (state !== 'open') continue
      await gateway.fetch(`/api/cards/${id}/answer`, { choice: choices.at(position).id })
    }
  }
  const act = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.constantFrom('say x', 'sleep 100', 'run true', 'ask q | a | b', 'crash'),
    },
    { weight: 2, arbitrary: fc.constantFrom(0, -1) },
    { weight: 2, arbitrary: fc.constantFrom('/stop', '/drop', '/clear', '/compact', '/model 2') },
  )
  const steps = await fc.sample(fc.tuple(fc.nat(2), act, fc.constantFrom(0, 20, 200)), {
    seed: 20270102,
    numRuns: 80,
  })
  let sent = 0
  for (const [position, [which, what, pauseMs]] of steps.entries()) {
    if (typeof what === 'number') await answerAll(chats[which], what)
    else await chats[which].send(what.startsWith('/') ? what : `${what}\nsay <${sent++}>`)
    if (position === 50) {
      await gateway.crashAndRestart()
      chats = chats.map(({ id }) => gateway.chat(id))
    }
    // Only to vary the timing: what is asserted holds for any.
    await sleep(pauseMs)
  }
  const states = async () => {
    for (const chat of chats) await answerAll(chat, 0)
    return (await gateway.json('/api/chats')).chats.map(({ state }) => state)
  }
  await expect.poll(states).toEqual(['idle', 'idle', 'idle'])

  const prompts = () =>
    chats.flatMap((chat) => chat.items('prompt')).filter(({ text }) => /<\d+>/.test(text))
  await expect.poll(prompts).toHaveLength(sent)
  const said = chats.flatMap((chat) => chat.text().match(/<\d+>/g) ?? [])
  expect(said).toEqual([...new Set(said)])
  expect(said.length).toBeGreaterThan(0)
  await gateway.stop()
  await expect.poll(() => workspaceProcesses(gateway, { withKeepers: true })).toEqual([])
})
