import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { openGate, startPuppetGateway, workspaceProcesses } from '../support/puppet.ts'

const agents = (gateway) => workspaceProcesses(gateway).filter((line) => /^\S*node /.test(line))

test('past the cap a chat is told to wait, and starts once an agent is free', async (context) => {
  needConfinement('none', context)
  const gateway = await startPuppetGateway({ POSTERN_MAX_AGENTS: '1' })
  const [first, second, third] = await Promise.all([1, 2, 3].map(() => gateway.newChat()))
  await first.send(`say('begun'); await gate('go')`)
  await first.until(() => first.text())
  for (const chat of [second, third]) {
    await chat.send(`say('my turn')`)
    await chat.until(() => /All agents are busy \(the limit is 1\)/.test(chat.notices()))
  }
  expect(agents(gateway)).toHaveLength(1)

  await second.send('/stop')
  openGate(gateway, 'go')
  await third.turnEnd(1)
  expect(agents(gateway)).toHaveLength(1)
  expect(second.items('prompt')).toMatchObject([{ state: 'withdrawn' }])
  expect((await first.ask('say(opened)')).text).toBe('loaded')
  expect(first.notices()).toEqual([])
})

test('a turn that only waits for a card gives up its slot, and goes on at the answer', async () => {
  const gateway = await startPuppetGateway({ POSTERN_MAX_AGENTS: '1' })
  const [first, second] = [await gateway.newChat(), await gateway.newChat()]
  await first.send(`sh(\`echo "say(opened + await ask('make'))" >resume.js\`); await ask('make')`)
  const card = await first.openCard()
  expect((await second.ask(`say('my turn')`)).text).toBe('my turn')
  expect(await first.turnEnd(1)).toMatchObject({ outcome: 'parked' })
  expect(first.cards()).toMatchObject([{ state: 'open' }])

  await first.answer(card, 'allow')
  await first.turnEnd(2)
  expect(first.text()).toBe('loadedyes')
  expect(first.cards()).toHaveLength(1)
})

test('a turn with a call still running keeps its slot, though a card is open', async () => {
  const gateway = await startPuppetGateway({ POSTERN_MAX_AGENTS: '1' })
  const [first, second] = [await gateway.newChat(), await gateway.newChat()]
  await first.send(`await ask('make', 'build'); void ask('deploy'); await gate('go')
    update({ sessionUpdate: 'tool_call_update', toolCallId: 'build', status: 'completed' })
    await wedge()`)
  await first.answer(await first.openCard(), 'allow')
  await first.openCard()
  await second.send(`say('my turn')`)
  await second.until(() => /All agents are busy/.test(second.notices()))
  expect(first.items('turn_end')).toEqual([])

  openGate(gateway, 'go')
  await second.turnEnd(1)
  expect(await first.turnEnd(1)).toMatchObject({ outcome: 'parked' })
})

test('many chats share a few agents, and each gets its own answers', async () => {
  const gateway = await startPuppetGateway({ POSTERN_MAX_AGENTS: '2', POSTERN_SPARE: 'true' })
  const answers = await Promise.all(
    ['a', 'b', 'c', 'd', 'e'].map(async (name) => {
      const chat = await gateway.newChat()
      await chat.ask(`sh('echo ${name} >name')`)
      return (await chat.ask(`say(sh('cat name').trim())`)).text
    }),
  )
  expect(answers).toEqual(['a', 'b', 'c', 'd', 'e'])
})

test('an idle agent goes dormant, but not while its card waits', async (context) => {
  needConfinement('none', context)
  const gateway = await startPuppetGateway({ POSTERN_IDLE_SECONDS: '0.05' })
  const [waiting, idle] = [await gateway.newChat(), await gateway.newChat()]
  await waiting.send(`say(await ask('make'))`)
  const card = await waiting.openCard()
  await idle.ask(`say('first')`)
  await expect.poll(() => agents(gateway)).toHaveLength(1)
  expect(await idle.command('/status')).toMatch(/Agent: Puppet, dormant/)
  expect((await idle.ask('say(`${opened} ${texts.length}`)')).text).toBe('loaded 1')

  await waiting.answer(card, 'allow')
  expect(await waiting.turnEnd(1)).toMatchObject({ outcome: 'done' })
})

test.for(['fails', 'hangs'])(
  'row 17: when loading %s, the chat says so and gives a recap',
  async (load) => {
    const gateway = await startPuppetGateway({
      POSTERN_PUPPET_LOAD: load,
      POSTERN_START_SECONDS: '5',
    })
    const chat = await gateway.newChat()
    await chat.ask(`say('before the ' + 'clear')`)
    await chat.send('/clear')
    await chat.ask(`say('the answer is ' + 42)`)
    await chat.command('/drop')

    const { text } = await chat.ask('say(texts[0])')
    expect(text).toContain('You: the answer is 42')
    expect(text).not.toContain('before the')
    expect(chat.notices().at(-1)).toMatch(
      /could not be loaded.*(No such session|within 5 s).*recap/,
    )
    expect((await chat.ask('say(String(texts.length))')).text).toBe('1')
  },
)
