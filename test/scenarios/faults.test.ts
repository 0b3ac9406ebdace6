import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { Gateway } from '../support/gateway.ts'
import { promptsRun, startPuppetGateway, workspaceProcesses } from '../support/puppet.ts'

const STUCK = `daemon('a-daemon'); say('half an ans'); await wedge()`
const daemons = (gateway) =>
  workspaceProcesses(gateway).filter((line) => /done a-daemon/.test(line))

async function stuckChat(mode, context) {
  needConfinement(mode, context)
  const gateway = await startPuppetGateway({ POSTERN_CONFINE: mode })
  const chat = await gateway.newChat()
  await chat.send(STUCK)
  await chat.until(() => chat.text())
  await expect.poll(() => daemons(gateway)).not.toEqual([])
  return { gateway, chat }
}

for (const mode of ['bubblewrap', 'none']) {
  test(`kill -9 mid-turn loses nothing and leaves nothing (${mode})`, async (context) => {
    const { gateway, chat: before } = await stuckChat(mode, context)
    await gateway.crashAndRestart()
    await expect.poll(() => workspaceProcesses(gateway)).toEqual([])

    const chat = gateway.chat(before.id)
    expect(await chat.turnEnd(1)).toMatchObject({ outcome: 'interrupted' })
    expect(chat.items('prompt')).toMatchObject([{ text: STUCK }])
    expect(chat.text()).toBe('half an ans')
    await chat.answer(await chat.openCard('continue'), 'continue')
    await chat.turnEnd(2)
    expect(await promptsRun(chat)).toEqual([STUCK, 'Continue where you left off.'])
    expect(chat.text()).not.toContain('Replayed history')
  })

  test(`/drop ends a wedged agent's whole tree (${mode})`, async (context) => {
    const { gateway, chat } = await stuckChat(mode, context)
    expect(await chat.command('/drop')).toMatch(/ended the agent's processes/)
    await expect.poll(() => workspaceProcesses(gateway)).toEqual([])
    expect(await chat.turnEnd(1)).toMatchObject({ outcome: 'stopped' })
    expect((await chat.ask('say(opened)')).text).toBe('loaded')
  })

  test(`SIGTERM ends every process, and the turn says so (${mode})`, async (context) => {
    const { gateway, chat } = await stuckChat(mode, context)
    await gateway.stop()
    expect(await gateway.exited).toEqual([0, null])
    await expect.poll(() => workspaceProcesses(gateway)).toEqual([])
    await gateway.start()
    expect(await gateway.chat(chat.id).turnEnd(1)).toMatchObject({ reason: 'Postern was stopped.' })
  })

  test(`an agent's crash interrupts its turn and leaves no process (${mode})`, async (context) => {
    needConfinement(mode, context)
    const gateway = await startPuppetGateway({ POSTERN_CONFINE: mode })
    const chat = await gateway.newChat()
    const end = await chat.ask(
      `daemon('a-daemon'); say('so far'); console.error('out of memory'); process.exit(3)`,
    )
    expect(end).toMatchObject({
      outcome: 'interrupted',
      reason: 'Puppet exited with code 3: out of memory.',
      text: 'so far',
    })
    await chat.openCard('continue')
    await expect.poll(() => workspaceProcesses(gateway)).toEqual([])
  })
}

test('a message that was waiting at kill -9 runs once, and one sent again not at all', async () => {
  const gateway = await startPuppetGateway()
  const before = await gateway.newChat()
  await before.send(`say('begun'); await cancelled`)
  await before.until(() => before.text())
  const message = { text: `say('waiting')`, key: 'the-same' }
  await gateway.json(`/api/chats/${before.id}/messages`, message)
  await gateway.crashAndRestart()
  await gateway.json(`/api/chats/${before.id}/messages`, message)

  const chat = gateway.chat(before.id)
  await chat.ask(`say('last')`)
  expect(chat.text()).toBe('begun\nwaiting\nlast')
  expect(await promptsRun(chat)).toHaveLength(3)
})

test('a second gateway on the same state folder is refused, and harms nothing', async () => {
  const first = await startPuppetGateway()
  const chat = await first.newChat()
  await chat.send(`say(await ask('make'))`)
  const card = await chat.openCard()
  const second = new Gateway({ env: { POSTERN_HOME: first.state } })
  await expect(second.start()).rejects.toThrow(/exited with 2: postern: Another Postern is already/)

  await chat.answer(card, 'allow')
  expect(await chat.turnEnd(1)).toMatchObject({ outcome: 'done' })
  expect((await first.cli('link')).stdout).toMatch(/\/sign-in#/)
})

test('garbage, unknown frames and malformed requests are named, and the turn goes on', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  const end = await chat.ask(`raw('Warning: <b>not json'); raw('[1]'); raw('null')
    update({ sessionUpdate: 'hologram' })
    update({ sessionUpdate: 'tool_call' })
    send({ method: '_vendor/note', params: 7 })
    send({ id: 999, result: {} })
    const unknown = await request('fs/read_text_file', { path: '/etc/hostname' })
    const malformed = await request('session/request_permission', { toolCall: {}, options: 3 })
    say([unknown.error.code, malformed.error.code].join())`)

  expect(end).toMatchObject({ outcome: 'done', text: '-32601,-32602' })
  expect(chat.notices()).toEqual([
    expect.stringMatching(/not ACP.*Warning: <b>not json/),
    expect.stringMatching(/does not know \(hologram\)/),
    expect.stringMatching(/tool_call/),
    expect.stringMatching(/refused \(fs\/read_text_file/),
    expect.stringMatching(/refused \(session\/request_permission.*toolCall\.toolCallId/),
  ])
  expect(chat.cards()).toEqual([])
})

test('an endless line ends that agent alone', async () => {
  const gateway = await startPuppetGateway()
  const [bad, good] = [await gateway.newChat(), await gateway.newChat()]
  await good.send(`say(await ask('make'))`)
  const card = await good.openCard()
  const end = await bad.ask(`raw('{'); process.stdout.write('x'.repeat(40e6)); await wedge()`)
  expect(end.reason).toBe('Puppet sent a message of over 32 MiB.')
  await good.answer(card, 'allow')
  expect(await good.turnEnd(1)).toMatchObject({ outcome: 'done' })
})
