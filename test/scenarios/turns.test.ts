import { expect, test } from 'vitest'
import { openGate, promptsRun, startPuppetGateway } from '../support/puppet.ts'

test('events carry their number, author, turn and the agent’s own message id', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  const chunk = (id, text) =>
    `update({ sessionUpdate: 'agent_message_chunk', messageId: '${id}', content: { type: 'text', text: '${text}' } });`
  await chat.ask(chunk('m1', 'a') + chunk('m1', 'b') + chunk('m2', 'c'))

  expect(chat.events.map(({ seq }) => seq)).toEqual(chat.events.map((_, index) => index + 1))
  expect(chat.events[0]).toMatchObject({
    type: 'prompt',
    author: { id: 'script:token' },
    turn: null,
  })
  expect(chat.items('text')).toMatchObject([
    { text: 'ab', messageId: 'm1', turn: 1 },
    { text: 'c', messageId: 'm2', turn: 1 },
  ])
  expect(chat.events.find(({ type }) => type === 'text').author.id).toBe('agent')
})

test('a message sent mid-turn waits, in order, for an agent that cannot steer', async () => {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  await chat.send(`say('begun'); await gate('go')`)
  await chat.until(() => chat.text() === 'begun')
  await chat.send(`say('second')`)
  await chat.send(`say('third')`)
  await chat.until(() => chat.transcript.waiting.length === 2)
  expect(await chat.command('/status')).toMatch(/State: working, 2 messages queued/)
  expect(await promptsRun(chat)).toHaveLength(1)

  openGate(gateway, 'go')
  await chat.turnEnd(3)
  expect(chat.items('turn_end').map(({ outcome }) => outcome)).toEqual(['done', 'done', 'done'])
  expect(chat.text()).toBe('begun\nsecond\nthird')
})

test('/stop cancels the turn, withdraws its card and what was queued, and spares what follows', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  await chat.send(`say(await ask('rm -rf .')); return cancelled`)
  const card = await chat.openCard()
  await chat.send(`say('queued')`)
  await chat.send('/Stop ')
  await chat.ask(`say('after')`)

  expect(chat.items('turn_end')).toMatchObject([{ outcome: 'stopped' }, { outcome: 'done' }])
  expect(chat.text()).toBe('cancelled\nafter')
  expect(chat.items('prompt').map(({ state }) => state)).toEqual([
    'started',
    'withdrawn',
    'started',
  ])
  await expect(chat.answer(card, 'allow')).rejects.toThrow(/409.*Withdrawn.*stopped the turn/)
  expect(await chat.command('/stop')).toBe('Nothing is running.')
})

test('an agent that ignores /stop is killed, and the chat goes on', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  await chat.send(`say('stuck'); await wedge()`)
  await chat.until(() => chat.text())
  await chat.send('/stop')
  expect(await chat.ask('say(opened)')).toMatchObject({ text: 'loaded', turn: 2 })
  expect(await chat.turnEnd(1)).toMatchObject({ outcome: 'stopped' })
})

test('/clear forgets the conversation and keeps the files; /new has neither', async () => {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  await chat.ask(`sh('echo kept > a.txt'); say('a secret')`)
  await chat.send('/clear')
  expect((await chat.ask('say(`${opened} ${texts.length}`)')).text).toBe('new 1')
  expect(await chat.file('a.txt')).toBe('kept\n')

  await chat.command('/new')
  const other = gateway.chat(chat.items('reply').at(-1).goTo)
  expect(await other.file('a.txt')).toBeUndefined()
  expect(await other.command('/chats')).toMatch(new RegExp(`New chat \\(${other.id}\\) · this one`))
  await other.command(`/resume ${chat.id}`)
  expect(other.items('reply').at(-1).goTo).toBe(chat.id)
  expect(await other.command('/resume 99')).toMatch(/no such chat/)
})

test('a lone unknown command is named, and other text with a slash is a prompt', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  expect(await chat.command('/stpo')).toMatch(/Did you mean \/stop\?/)
  expect(await chat.command('/model')).toBe('The agent offers no choice of model.')
  expect(await chat.command('/compact')).toMatch(/no conversation to compact/)
  await chat.ask('/etc/hosts')
  await chat.ask('/tmp is full')
  await chat.ask(
    `update({ sessionUpdate: 'available_commands_update', availableCommands: [{ name: 'plan' }] })`,
  )
  await chat.ask('/plan')
  expect((await promptsRun(chat)).filter((text) => text.startsWith('/'))).toEqual([
    '/etc/hosts',
    '/tmp is full',
    '/plan',
  ])
  expect(await chat.command('/compact')).toMatch(/Puppet cannot compact/)
})

test('a turn that fails or ends early says why, and offers to continue', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  expect(await chat.ask(`throw Error('out of quota')`)).toMatchObject({
    outcome: 'failed',
    reason: 'Puppet reported: out of quota',
  })
  await chat.openCard('continue')
  expect((await chat.ask(`say('a'); return 'max_tokens'`)).reason).toMatch(/limit of its length/)
  expect(chat.cards()[0].verdict).toBe('Withdrawn: the chat has moved on.')
})

test('the queue has a limit, and refuses past it', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  await chat.send(`say('begun'); return cancelled`)
  await chat.until(() => chat.text())
  for (let sent = 0; sent < 100; sent++) await chat.send(`say('${sent}')`)
  await expect(chat.send(`say('over')`)).rejects.toThrow(/429: 100 messages are waiting/)
  await chat.send('/stop')
  expect((await chat.ask(`say('free')`)).text).toBe('free')
})
