import { expect, test } from 'vitest'
import { openGate, promptsRun, startPuppetGateway } from '../support/puppet.ts'

test('each card answers its own request, once, and never with the agent’s "always"', async () => {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  await chat.send(`say((await Promise.all([ask('first'), ask('second')])).join())`)
  await chat.until(() => chat.cards().length === 2)
  const [first, second] = chat.cards()
  expect(first.choices.map(({ label }) => label)).toEqual(['Allow', 'Always in this chat', 'Deny'])
  expect((await gateway.json(`/api/chats/${chat.id}`)).state).toBe('needs_you')

  const path = `/api/cards/${second.id}/answer`
  const both = await Promise.all([1, 2].map(() => gateway.fetch(path, { choice: 'allow' })))
  expect(both.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409])
  await chat.answer(first, 'deny')
  await chat.turnEnd(1)
  expect(chat.text()).toBe('no,yes')
  expect(chat.cards().map(({ verdict }) => verdict)).toEqual([
    'Denied by Owner (script).',
    'Allowed by Owner (script).',
  ])
})

test('a card shows the command and not its title, with hidden characters spelt out', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  await chat.send(String.raw`say(await ask('ls \u202e\r\u001b[2K; rm x'))`)
  const card = await chat.openCard()
  expect(card).toMatchObject({
    title: 'Run a command',
    command: 'ls ⟨U+202E⟩⟨U+000D⟩⟨U+001B⟩[2K; rm x',
  })
})

test('what is no answer leaves the card open', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  await chat.send(`say(await ask('make'))`)
  const card = await chat.openCard()
  await expect(chat.answer(card, 'always')).rejects.toThrow(/400.*allow, always-chat, deny/)
  await expect(chat.answer(card, undefined, 'yes')).rejects.toThrow(/400/)
  await expect(chat.answer(card, 'allow', 'only if')).rejects.toThrow(/Only a Deny/)
  await expect(chat.answer(card, 'deny', 'x'.repeat(4001))).rejects.toThrow(/413/)
  await expect(chat.answer({ id: 'nothing' }, 'allow')).rejects.toThrow(/404/)

  // Plain ACP has no room for a reason, so it follows as a message.
  await chat.answer(card, 'deny', 'use ninja')
  await chat.turnEnd(2)
  expect(chat.text(1)).toBe('no')
  expect((await promptsRun(chat))[1]).toMatch(/denied.*use ninja/)
})

test('an Allow after a restart grants that exact call once, and no other', async () => {
  const gateway = await startPuppetGateway()
  const before = await gateway.newChat()
  const resume = `say([await ask('other'), await ask('deploy'), await ask('deploy')].join())`
  await before.send(
    `sh(${JSON.stringify(`cat >resume.js <<'E'\n${resume}\nE`)}); await ask('deploy')`,
  )
  const card = await before.openCard()
  await gateway.crashAndRestart()

  const chat = gateway.chat(before.id)
  await chat.turnEnd(1)
  await chat.answer(card, 'allow')
  for (const command of ['other', 'deploy']) {
    const next = await chat.openCard()
    expect(next.command).toBe(command)
    await chat.answer(next, 'deny')
  }
  await chat.turnEnd(2)
  expect(chat.text()).toBe('no,yes,no')
  expect((await promptsRun(chat))[1]).toMatch(/deploy[^]*It is allowed/)
})

test('a card outlives its agent, and gives way when the same call is asked again', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  await chat.send(`void ask('deploy'); await gate('go'); process.exit(1)`)
  const old = await chat.openCard()
  openGate(chat.client, 'go')
  expect(await chat.turnEnd(1)).toMatchObject({ outcome: 'parked' })
  await chat.send(`say(await ask('deploy'))`)
  await chat.until(() => chat.cards().find(({ id }) => id === old.id).state === 'withdrawn')
  await chat.answer(await chat.openCard(), 'allow')
  await chat.turnEnd(2)
  expect(chat.text()).toBe('yes')
})

test('a card that its turn leaves behind is withdrawn', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  await chat.send(`void ask('deploy'); await gate('go')`)
  await chat.openCard()
  openGate(chat.client, 'go')
  await chat.until(() => chat.cards()[0].verdict === 'Withdrawn: the turn has ended.')
  expect(chat.cards()).toHaveLength(1)
})
