import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { scratch, startGateway } from '../support/gateway.ts'
import { received, startKiroGateway } from '../support/kiro.ts'
import { openGate, promptsRun, startPuppetGateway, workspaceProcesses } from '../support/puppet.ts'

const left = (gateway) => workspaceProcesses(gateway, { withKeepers: true })

async function inTurn(gateway, prompt) {
  const chat = await gateway.newChat()
  await chat.send(prompt)
  await chat.until(() => chat.text())
  return chat
}

async function signal(gateway, name = 'SIGTERM') {
  gateway.process.kill(name)
  await gateway.logged(/Postern is stopping/)
}

test('a turn is cancelled and accounted for, and what was sent runs once after the next start', async (context) => {
  needConfinement('none', context)
  const gateway = await startPuppetGateway({ POSTERN_TRUST: 'edits' })
  const work = `sh('echo a >a.txt'); process.on('SIGTERM', () => {}); say('begun'); await cancelled
    sh('echo b >saved.txt'); say(', saved'); await gate('.git/go'); return 'cancelled'`
  const chat = await inTurn(gateway, work)
  await chat.send(`say('before')`)

  await signal(gateway)
  const [ready, alive] = await Promise.all([
    gateway.call('GET /readyz'),
    gateway.call('GET /healthz'),
    chat.send(`say('during')`),
  ])
  expect(ready).toEqual({ status: 503, ok: false, reason: 'Postern is stopping.' })
  expect(alive.status).toBe(200)
  openGate(gateway, '.git/go')
  expect(await gateway.exited).toEqual([0, null])
  expect(left(gateway)).toEqual([])

  // All of this came over the socket, before the exit.
  expect(await chat.turnEnd(1)).toMatchObject({ outcome: 'interrupted' })
  expect(chat.text().replace('\n', '')).toBe('begun, saved')
  expect((await chat.receipt(1)).files.map(({ path }) => path)).toEqual(['a.txt', 'saved.txt'])
  expect(chat.notices()).toEqual(Array(2).fill(expect.stringContaining('messages are kept')))
  await chat.openCard('continue')

  await gateway.start()
  const again = gateway.chat(chat.id)
  await again.turnEnd(3)
  expect(await promptsRun(again)).toEqual([work, `say('before')`, `say('during')`])
  expect(again.events.filter(({ type }) => type === 'receipt')).toHaveLength(1)
  await again.command('/rewind 1')
  expect(await again.file('saved.txt')).toBeUndefined()
})

test('an open card gets no reply, and its answer after the next start carries on', async () => {
  const gateway = await startKiroGateway()
  const chat = await inTurn(gateway, 'say So far\nwrite a.txt a')
  const card = await chat.openCard()
  await gateway.stop()
  expect(await chat.turnEnd(1)).toMatchObject({ outcome: 'parked' })
  expect(received(gateway.userHome, 'session/cancel')).toEqual([])
  expect(JSON.stringify(received(gateway.userHome))).not.toContain('"outcome"')

  await gateway.start()
  const again = gateway.chat(chat.id)
  await again.answer(card, 'allow')
  await again.turnEnd(2)
  expect(received(gateway.userHome, 'session/load')).toHaveLength(1)
  expect(JSON.stringify(received(gateway.userHome, 'session/prompt')[1])).toContain('It is allowed')
})

test('under supervision, the changes of a parked turn wait for their review', async () => {
  const gateway = await startPuppetGateway({ POSTERN_TRUST: 'supervised' })
  const chat = await inTurn(gateway, `sh('echo a >a.txt'); say('begun'); return cancelled`)
  await gateway.stop()
  const review = await chat.openCard('review')
  await gateway.start()
  const again = gateway.chat(chat.id)
  await again.answer(review, 'deny')
  await expect.poll(() => again.file('a.txt')).toBeUndefined()
})

test('a plugin’s check keeps its card, and gets no verdict from a stop', async () => {
  const checker = `import { z } from '${import.meta.resolve('zod')}'
    export default { name: 'checker', settings: z.object({}), setup(host) {
      host.add('command', { name: 'try', summary: 'Checks', async run({ current, person }) {
        const checking = { signal: host.signal, command: 'echo >begun; sleep 600' }
        host.chats.check(current, person, checking).then(() => console.log('A verdict'), () => {})
      } })
    } }`
  const env = { POSTERN_PLUGINS: `${scratch({ 'index.mjs': checker })}/index.mjs` }
  const gateway = await startGateway({ env })
  const [asking, running] = [await gateway.newChat(), await gateway.newChat()]
  for (const chat of [asking, running]) await chat.send('/try')
  const card = await asking.openCard()
  await running.answer(await running.openCard(), 'allow')
  await expect.poll(() => running.file('begun')).toBe('\n')
  await gateway.stop()
  expect(await gateway.exited).toEqual([0, null])
  expect(gateway.output).not.toContain('A verdict')
  await gateway.start()
  expect((await gateway.json('/api/cards')).cards).toMatchObject([{ id: card.id }])
})

test('one Ctrl-C that arrives twice counts once', async () => {
  const gateway = await startPuppetGateway()
  await inTurn(gateway, `say('begun'); return cancelled`)
  gateway.process.kill('SIGINT')
  await gateway.stop()
  expect(await gateway.exited).toEqual([0, null])
})

test('a second signal ends it at once, with all that it started', async (context) => {
  needConfinement('none', context)
  const gateway = await startPuppetGateway({ POSTERN_CONFINE: 'none' })
  const stuck = `daemon('a-daemon'); process.on('SIGTERM', () => {}); say('half'); await wedge()`
  const chat = await inTurn(gateway, stuck)
  await expect.poll(() => left(gateway).join()).toContain('a-daemon')
  await signal(gateway)
  // Any sooner, and it would be taken for an echo of the first.
  await sleep(1100)
  await gateway.stop()
  expect(await gateway.exited).toEqual([1, null])
  await expect.poll(() => left(gateway)).toEqual([])

  await gateway.start()
  const again = gateway.chat(chat.id)
  expect(await again.turnEnd(1)).toMatchObject({ reason: 'Postern was restarted.' })
  expect(await promptsRun(again)).toEqual([stuck])
})

test('it parks its turns and exits although nobody reads its output any more', async () => {
  const gateway = await startPuppetGateway({ POSTERN_LOG_LEVEL: 'debug' })
  const { id } = await inTurn(gateway, `say('begun'); await cancelled; raw('noise')`)
  gateway.process.stdout.destroy()
  gateway.process.stderr.destroy()
  await gateway.stop()
  expect(gateway.process.exitCode).toBe(0)
  await gateway.start()
  expect(await gateway.chat(id).turnEnd(1)).toMatchObject({ reason: 'Postern was stopped.' })
})
