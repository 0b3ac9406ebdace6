// Limits and goals. The demo agent reports a quarter of a credit for each turn.
import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { startGateway } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { startKiroGateway } from '../support/kiro.ts'
import { openGate, promptsRun, sh, startPuppetGateway } from '../support/puppet.ts'

/** Has the puppet run this script at each of Postern's own prompts. */
function atEachPrompt(chat, script) {
  return sh(chat, `cat >resume.js <<'END'\n${script}\nEND\n:`)
}

function goalEnd(chat) {
  return chat.until(() => chat.notices().find((text) => text.startsWith('The goal')))
}

test('at a chat’s limit a message waits for a card, through a restart, and then runs', async () => {
  const gateway = await startGateway({ env: { POSTERN_CHAT_CREDITS: '0.5' } })
  const before = await gateway.newChat()
  await before.ask('list')
  await before.ask('list')
  await before.send('count 1')
  const card = await before.openCard('budget')
  expect(card.text).toMatch(/^This chat: 0\.50? credits used, of 0\.5\./)
  expect((await (await gateway.newChat()).ask('list')).outcome).toBe('done')
  await gateway.crashAndRestart()

  const chat = gateway.chat(before.id)
  expect(await chat.command('/status')).toMatch(/waiting for you on 1 card, 1 message queued/)
  await chat.answer(card, 'allow')
  await chat.turnEnd(3)
  expect(await chat.command('/budget')).toMatch(/^This chat: 0\.75 credits of 1\n[^]*by one turn/)
})

test.for([
  ['POSTERN_DAY_CREDITS', /^Everyone, today/],
  ['POSTERN_PERSON_CREDITS', /^Owner \(script\), today/],
])('%s holds across chats, and one answer frees them all', async ([name, words]) => {
  const gateway = await startGateway({ env: { [name]: '0.5' } })
  const chats = await Promise.all([1, 2, 3].map(() => gateway.newChat()))
  for (const chat of chats.slice(0, 2)) await chat.ask('list')
  for (const chat of chats) await chat.send('count 1')
  const cards = await Promise.all(chats.map((chat) => chat.openCard('budget')))
  expect(cards[0].text).toMatch(words)

  await chats[2].answer(cards[2], 'deny')
  await chats[0].answer(cards[0], 'allow')
  await Promise.all([chats[0].turnEnd(2), chats[1].turnEnd(2)])
  expect(chats[2].items('prompt')).toMatchObject([{ state: 'withdrawn' }])
})

test('a turn whose agent is killed counts as a usual one', async () => {
  const gateway = await startGateway()
  const before = await gateway.newChat()
  await before.ask('list')
  await before.send('count 1000')
  await before.until(() => before.text(2))
  await gateway.crashAndRestart()

  const chat = gateway.chat(before.id)
  expect(await chat.turnEnd(2)).toMatchObject({ outcome: 'interrupted', credits: 0.25 })
  expect(chat.notices().join()).toContain('It counts as 0.25 credits, the mean of recent turns.')
  await chat.askAndAllow('run kill -9 $PPID')
  expect(await chat.command('/usage')).toMatch(/This chat: 0\.75 [^]*Everyone, today: 0\.75 /)
})

test('/budget takes a limit as people type it, and raising it lets the work go on', async () => {
  const chat = await (await startGateway()).newChat()
  expect(await chat.command('/budget 0')).toMatch(/above zero, or off/)
  expect(await chat.command('/budget lots')).toMatch(/\/budget 50 sets/)
  expect(await chat.command('/budget Day 1,000 credits')).toMatch(/for a day to 1,?000 credits/)
  await chat.command('/budget 0,25')
  await chat.ask('list')
  await chat.send('list')
  await chat.openCard('budget')
  await chat.command('/budget off')
  await chat.turnEnd(2)
  expect(await chat.command('/usage')).toMatch(
    /Everyone, today: 0\.50? credits of 1000[^]*█{10} [\d-]+ · 0\.50? credits, 2 turns/,
  )
})

test('a turn pauses at its time limit, and goes on at Allow', async () => {
  const chat = await (await startPuppetGateway()).newChat()
  await atEachPrompt(chat, `say('went on')`)
  await chat.command('/budget minutes 0.01')
  expect(await chat.ask(`say('slow'); return cancelled`)).toMatchObject({ outcome: 'parked' })
  const card = await chat.openCard('budget')
  expect(card.title).toBe('The time limit has been reached')
  await chat.command('/budget minutes off')
  await chat.answer(card, 'allow')
  await chat.turnEnd(3)
  expect(chat.text(3)).toBe('went on')
})

test('an open card stops the clock only while the agent does nothing else', async () => {
  const env = { POSTERN_TURN_MINUTES: '0.1', POSTERN_TRUST: 'edits' }
  const gateway = await startPuppetGateway(env)
  const [idle, busy] = [await gateway.newChat(), await gateway.newChat()]
  await busy.command('/policy test ls')
  await idle.send(`say(await ask('deploy'))`)
  const card = await idle.openCard()
  const working = `void ask('deploy'); while (await ask('ls') === 'yes') sh('sleep 0.1')`
  expect(await busy.ask(working)).toMatchObject({ outcome: 'parked' })
  await idle.answer(card, 'allow')
  expect(await idle.turnEnd(1)).toMatchObject({ outcome: 'done' })
})

test('a limit that another chat reaches stops a running turn at its next call', async () => {
  const env = { POSTERN_DAY_CREDITS: '0.001', POSTERN_TRUST: 'edits' }
  const gateway = await startKiroGateway({ env })
  const [first, second] = [await gateway.newChat(), await gateway.newChat()]
  await first.send('run until [ -e go ]; do sleep 0.05; done\nwrite a.txt a')
  await first.answer(await first.openCard(), 'allow')
  await first.until(() => first.items('tool').some(({ tool }) => tool.status === 'in_progress'))
  await second.ask('say Spent')
  openGate(gateway, 'go')
  expect(await first.turnEnd(1)).toMatchObject({ outcome: 'parked' })
  expect(await first.file('a.txt')).toBeUndefined()
  await first.answer(await first.openCard('budget'), 'allow')
  await first.turnEnd(2)
  expect(first.text(2)).toContain('Continue where you left off')
})

test('a goal takes turns until the agent says that it is met', async (context) => {
  needConfinement('bubblewrap', context)
  const chat = await (await startPuppetGateway()).newChat()
  await atEachPrompt(
    chat,
    `say(sh('echo >>laps; wc -l <laps') >= 3 ? 'Done.\\n\\n**GOAL MET**' : 'No GOAL MET yet.')`,
  )
  expect(await chat.command('/goal 0 turns win')).toMatch(/from 1 to 200 turns/)
  await chat.send('/goal Run three laps')
  expect(await goalEnd(chat)).toBe(
    'The goal “Run three laps” is met, says the agent, after 3 turns.',
  )
  expect((await promptsRun(chat)).at(-1)).toMatch(/turn 3 of 10 toward this goal:\nRun three laps/)
})

test('under auto a goal is not met while the check fails', async (context) => {
  needConfinement('bubblewrap', context)
  const check = 'echo "only $(wc -l <laps) laps"; [ $(wc -l <laps) -ge 2 ]'
  const site = { source: repository({ laps: '' }), check }
  const gateway = await startPuppetGateway({ POSTERN_TRUST: 'auto' }, { projects: { site } })
  const chat = await gateway.newChat()
  await atEachPrompt(chat, `sh('echo >>laps'); say('GOAL MET')`)
  await chat.send('/goal Pass')
  expect(await goalEnd(chat)).toMatch(/is met, says the agent and the checks pass, after 2 turns/)
  expect((await promptsRun(chat)).at(-1)).toMatch(/only +1 laps/)
})

test('a goal pauses at the budget, outlives a restart, and ends with its turns', async (context) => {
  needConfinement('bubblewrap', context)
  const gateway = await startGateway({ env: { POSTERN_CHAT_CREDITS: '0.5' } })
  const before = await gateway.newChat()
  await before.send('/goal 3 turns: Do the impossible')
  const card = await before.openCard('budget')
  expect(before.items('turn_end')).toHaveLength(2)
  await gateway.crashAndRestart()
  const chat = gateway.chat(before.id)
  await chat.answer(card, 'allow')
  expect(await goalEnd(chat)).toMatch(/is not met, and has no turns left, after 3 turns/)
  expect(chat.items('turn_end')).toHaveLength(3)
})

test('/stop ends a goal', async (context) => {
  needConfinement('bubblewrap', context)
  const chat = await (await startPuppetGateway()).newChat()
  await atEachPrompt(chat, `say('at work'); return cancelled`)
  await chat.send('/goal Never end')
  await chat.until(() => chat.text(2))
  await chat.send('/stop')
  expect(await goalEnd(chat)).toMatch(/was stopped by Owner/)
  expect(await chat.ask(`say('next')`)).toMatchObject({ turn: 3 })
})

test.for([
  ['day', /Everyone, today: 0\.50? credits of 0\.1\n/],
  ['chat', /This chat: 0\.50? credits of 0\.1\n/],
])('a lowered %s limit holds, although a card had raised the last', async ([which, line]) => {
  const chat = await (await startGateway()).newChat()
  await chat.command(`/budget ${which} 0.25`)
  await chat.ask('list')
  await chat.send('list')
  await chat.answer(await chat.openCard('budget'), 'allow')
  await chat.turnEnd(2)
  await chat.command(`/budget ${which} 0.1`)
  expect(await chat.command('/budget')).toMatch(line)
})

test('a goal is not met by work that a review discards', async (context) => {
  needConfinement('bubblewrap', context)
  const project = repository({ 'resume.js': `sh('echo >>laps'); say('GOAL MET')` })
  const env = { POSTERN_TRUST: 'supervised', POSTERN_PROJECT: project }
  const chat = await (await startPuppetGateway(env)).newChat()
  await chat.send('/goal Run a lap')
  await chat.answer(await chat.openCard('review'), 'deny')
  await chat.answer(await chat.openCard('review'), 'allow')
  expect(await goalEnd(chat)).toMatch(/is met, says the agent, after 2 turns/)
})

test('under auto a goal is not met by a check that a restart cut short', async (context) => {
  needConfinement('bubblewrap', context)
  const source = repository({ 'resume.js': `sh('echo >lap'); say('GOAL MET')` })
  const site = { source, check: '[ $(wc -l <"$TMPDIR/prompts.log") -gt 1 ] || sleep 600' }
  const gateway = await startPuppetGateway({ POSTERN_TRUST: 'auto' }, { projects: { site } })
  const before = await gateway.newChat()
  await before.send('/goal Pass')
  await before.receipt(1)
  await gateway.stop()
  await gateway.start()
  expect(await goalEnd(gateway.chat(before.id))).toMatch(/and the checks pass, after 2 turns/)
})
