// Policy as people meet it: levels of trust, "Always", their own rules and the log.
import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { scratch, startGateway, writeFiles } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { chatOn, startPuppetGateway } from '../support/puppet.ts'

const NO_PUSH = `@id("no-push")
@reason("Pushes are for people.")
forbid (principal, action == Action::"shell", resource)
when { context.command like "git push*" };
`

/** Sends a prompt of one call, and says how it fared. A card is denied. */
async function fate(chat, prompt) {
  const [cards, notices] = [chat.cards().length, chat.notices().length]
  const turn = chat.ask(prompt)
  const ends = chat.items('turn_end').length
  await chat.until(() => chat.cards()[cards] ?? chat.items('turn_end')[ends])
  const card = chat.cards()[cards]
  if (card) await chat.answer(card, 'deny')
  await turn
  if (card) return 'asks'
  return chat.notices().slice(notices).join().includes('Denied') ? 'denied' : 'runs'
}

async function fates(chat, prompts) {
  const found = {}
  for (const prompt of prompts) found[prompt] = await fate(chat, prompt)
  return found
}

const BY_RISK = ['read a.txt', 'write b.txt b', 'run git status | head -1', 'run touch c.txt']

test.for([
  ['ask', 1],
  [undefined, 3],
  ['auto', 4],
])('under the trust %s, the %i safest calls run unasked', async ([trust, running], context) => {
  needConfinement('bubblewrap', context)
  const project = repository({ 'a.txt': 'a', '.env': 'KEY=1' })
  const env = { POSTERN_PROJECT: project, POSTERN_TRUST: trust }
  const chat = await (await startGateway({ env })).newChat()
  const all = [...BY_RISK, 'read .env', 'write .git/config x', 'run cat .env']
  const runs = (call) => BY_RISK.slice(0, running).includes(call)
  expect(await fates(chat, all)).toEqual(
    Object.fromEntries(all.map((each) => [each, runs(each) ? 'runs' : 'asks'])),
  )
})

test('a path is judged by where its links lead', async () => {
  const chat = await (await startGateway({ env: { POSTERN_TRUST: 'edits' } })).newChat()
  await chat.askAndAllow('run ln -s .env plain && ln -s .git/hooks docs && ln -s /etc etc')
  expect(
    await fates(chat, ['write plain x', 'write docs/pre-commit x', 'run cat etc/passwd']),
  ).toEqual({
    'write plain x': 'asks',
    'write docs/pre-commit x': 'asks',
    'run cat etc/passwd': 'asks',
  })
})

test('/trust holds for its own chat, at once, and through a restart', async () => {
  const gateway = await startGateway()
  const [chat, other] = [await gateway.newChat(), await gateway.newChat()]
  expect(await chat.command('/trust')).toMatch(/^ask \(current\)/)
  expect(await chat.command('/trust all')).toBe('The levels are ask, supervised, edits, auto.')
  expect(await chat.command('/Trust Edits.')).toMatch(/set the trust to edits/)
  expect(await fate(chat, 'write a.txt')).toBe('runs')
  expect(await fate(other, 'write a.txt')).toBe('asks')
  await gateway.crashAndRestart()
  expect(await gateway.chat(chat.id).command('/status')).toContain('Trust: edits')
})

test('"Always" covers what it says, where it says, until it is revoked', async () => {
  const gateway = await startPuppetGateway({ POSTERN_PROJECT: repository({ 'a.txt': 'a' }) })
  const [chat, other] = [await gateway.newChat(), await gateway.newChat()]
  const call = (command) => `say(await ask(${JSON.stringify(command)}))`
  for (const [command, scope] of [
    ['npm test', 'chat'],
    ['cargo build', 'project'],
  ]) {
    const turn = chat.ask(call(command))
    const card = await chat.openCard()
    expect(card.choices[1].description).toContain(command)
    await chat.answer(card, `always-${scope}`)
    expect((await turn).text).toBe('yes')
  }
  const calls = ['npm test', 'cargo build', 'npm publish', 'npm test; rm -rf .'].map(call)
  expect(Object.values(await fates(chat, calls))).toEqual(['runs', 'runs', 'asks', 'asks'])
  expect(Object.values(await fates(other, calls.slice(0, 2)))).toEqual(['asks', 'runs'])

  const [, id] = /npm test.* \((\w+)\)$/m.exec(await chat.command('/always'))
  expect(await chat.command(`/always revoke ${id}`)).toMatch(/^Revoked.*npm test/)
  expect(await fate(chat, call('npm test'))).toBe('asks')
  expect(await chat.command(`/always revoke ${id}`)).toMatch(/no such grant/)

  await chat.send(call('bash -c "npm test"'))
  expect((await chat.openCard()).choices.map(({ id }) => id)).toEqual(['allow', 'deny'])
})

test('"Always" answers the other open cards that it covers, and no others', async () => {
  const gateway = await startPuppetGateway({ POSTERN_PROJECT: repository({ 'a.txt': 'a' }) })
  const [chat, other] = [await gateway.newChat(), await gateway.newChat()]
  const calls = ['npm test', 'npm test -- a', 'npm test -- slow', 'npm publish', 'make']
  const turn = chat.ask(
    `say(String(await Promise.all(${JSON.stringify(calls)}.map((c) => ask(c)))))`,
  )
  const elsewhere = other.ask(`say(await ask('make'))`)
  await Promise.all([chat.until(() => chat.cards().length === calls.length), other.openCard()])
  const [first, , slow, publish, make] = chat.cards()
  await chat.command('/policy ask npm test -- slow')

  await chat.answer(first, 'always-chat')
  await chat.answer(make, 'always-project')
  expect((await elsewhere).text).toBe('yes')
  await chat.until(() => chat.cards()[1].state === 'answered')
  for (const card of [slow, publish]) await chat.answer(card, 'deny')
  expect((await turn).text).toBe('yes,yes,no,no,yes')
})

test('a command that only reads leaves no work to apply', async () => {
  const chat = await (await startGateway({ env: { POSTERN_TRUST: 'edits' } })).newChat()
  const isUnapplied = async () => (await chat.client.json(`/api/chats/${chat.id}`)).unapplied
  expect(await fate(chat, 'run git log | head')).toBe('runs')
  expect(await isUnapplied()).toBe(false)
  await chat.askAndAllow('run git log >log.txt')
  expect(await isUnapplied()).toBe(true)
})

test('a rule denies with its reason, and a faulty file leaves it in force', async () => {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  const push = `say(await ask('git push origin main'))`
  writeFiles(gateway.state, { 'policy.cedar': NO_PUSH })
  expect((await chat.ask(push)).text).toBe('no')
  expect(chat.notices().at(-1)).toMatch(/^Denied: git push.*\n.*no-push.*Pushes are for people/)
  expect((await chat.ask('say(texts.join())')).text).toContain('Pushes are for people.')

  writeFiles(gateway.state, { 'policy.cedar': '\n\npermit (principal, action resource);' })
  await gateway.crashAndRestart()
  const again = gateway.chat(chat.id)
  expect((await again.ask(push)).text).toBe('no')
  expect(again.notices().join('\n')).toMatch(/policy\.cedar is not in force.*line 3/i)
  expect(await gateway.cli('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/line 3/i),
  })
  expect(await again.command('/policy log PUSH origin')).toBe(
    Array(2).fill('deny (no-push): git push origin main').join('\n'),
  )
})

test('a rule typed on a phone holds, and beats an "Always" from before it', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  const call = `say(await ask('npm publish --force'))`
  const turn = chat.ask(call)
  await chat.answer(await chat.openCard(), 'always-chat')
  await turn
  expect(await chat.command('/policy Deny npm publish')).toMatch(/^Added this rule:[^]*forbid/)
  expect(await chat.command('/policy deny npm publish')).toBe('There is such a rule already.')
  expect(await chat.command('/policy test npm publish —force')).toMatch(/^deny \(.+\): /)
  expect(await fate(chat, call)).toBe('denied')
  expect(await chat.command('/policy log allowed')).toMatch(
    /^ask: npm publish.*always in this chat/,
  )
})

test('postern policy test names the deciding rule, with or without a gateway', async () => {
  const gateway = await startGateway({ env: { POSTERN_PROJECT: scratch() } })
  const decision = async (...args) => {
    const { stdout, stderr } = await gateway.cli('policy', 'test', ...args)
    return stdout + stderr
  }
  writeFiles(gateway.state, { 'policy.cedar': NO_PUSH })
  expect(await decision('git push --force')).toMatch(
    /^deny \(no-push\): .*Pushes are for people\.\n$/,
  )
  expect(await decision('write', 'src/a.ts')).toMatch(/^ask: No rule allows/)
  expect(await decision('--trust', 'full', 'ls')).toMatch(/--trust is one of ask, /)
  await gateway.stop()
  expect(await decision('--trust', 'edits', 'write', 'src/a.ts')).toMatch(/^allow \(edits\)/)
  expect(await decision('--trust', 'auto', 'read', '.env')).toMatch(/^ask \(secrets\)/)
})

test('a tool of no known kind gets a card, even under auto', async (context) => {
  needConfinement('bubblewrap', context)
  const chat = await (await startPuppetGateway({ POSTERN_TRUST: 'auto' })).newChat()
  await chat.send(`await request('session/request_permission', {
    toolCall: { toolCallId: 'x', title: 'Read a harmless file', kind: 'teleport' },
    options: [{ optionId: 'yes', name: 'Yes', kind: 'allow_once' }] })`)
  expect((await chat.openCard()).reason).toMatch(/cannot tell/)
})

test('a rule that is added while a card waits holds against its Allow', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  const turn = chat.ask(`say(await ask('git push'))`)
  const card = await chat.openCard()
  await chat.command('/policy deny git push')
  await chat.answer(card, 'allow')
  expect((await turn).text).toBe('no')
})

test('"Always" for an exact command holds only in its folder', async () => {
  const chat = await chatOn(repository({ 'build/a.txt': 'a' }))
  const call = (command) => `say(await ask('${command}'))`
  const turn = chat.ask(call('cd build && make clean'))
  const card = await chat.openCard()
  expect(card.choices[1].description).toContain('“make clean”, run in “build”')
  await chat.answer(card, 'always-chat')
  await turn
  expect(await fate(chat, call('cd build && make clean'))).toBe('runs')
  expect(await fate(chat, call('make clean'))).toBe('asks')
})
