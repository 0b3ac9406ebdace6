import { spawnSync } from 'node:child_process'
import { expect, test, vi } from 'vitest'
import { startKiroBot } from '../support/telegram.ts'
import { approvedChat, hookFile } from './features.ts'
import { decide, kiroChat } from './support.ts'

const FILE = '.kiro/hooks/all.json'
const auto = { POSTERN_TRUST: 'auto' }
const log = (word) => `echo ${word} >>log`

test('approved hooks run at their moments, after the checkpoint', async () => {
  const hooks = hookFile(
    ['start', 'SessionStart', `${log('start')}; echo plums`],
    ['prompt', 'UserPromptSubmit', log('"$USER_PROMPT"'), { matcher: '^write' }],
    ['before', 'PreToolUse', `grep -o '"tool_name":"[a-z_]*"' >>log`, { matcher: 'write' }],
    ['shell', 'PreToolUse', log('shell'), { matcher: 'shell' }],
    ['saved', 'PostFileSave', log('saved'), { matcher: '^src/.*\\.ts$' }],
    ['other', 'PostFileSave', log('other'), { matcher: '\\.md$' }],
    ['off', 'Stop', log('off'), { enabled: false }],
    ['stop', 'Stop', log('stop')],
    ['words', 'UserPromptSubmit', '', { action: { type: 'agent', prompt: 'pears' } }],
  )
  const { chat } = await approvedChat({ files: { [FILE]: hooks }, env: auto })
  expect((await chat.ask('write src/a.ts x\nrecall')).text).toBe('I remember: plums\n | pears')
  expect(await chat.file('log')).toBe(
    'start\nwrite src/a.ts x\nrecall\n"tool_name":"fs_write"\nsaved\nstop\n',
  )
  await chat.command('/undo')
  expect(await chat.file('log')).toBeUndefined()
})

test('a hook that the agent writes does not run unapproved, in the project or the home', async () => {
  const { chat } = await approvedChat({ files: { [FILE]: hookFile(['old', 'Stop', log('old')]) } })
  const plant = (file, word) => `echo '${hookFile([word, 'Stop', log(word)])}' >${file}`
  await decide(
    chat,
    `run ${plant(FILE, 'project')}; mkdir -p $KIRO_HOME/hooks; ${plant('$KIRO_HOME/hooks/a.json', 'home')}`,
    'allow',
  )
  expect(await chat.file('log')).toBe('old\n')

  await chat.send('say hi')
  await chat.answer(await chat.openCard('config'), 'deny')
  const card = await chat.openCard()
  expect(card).toMatchObject({
    command: log('home'),
    text: 'For the hook “home” in ~/.kiro/hooks/a.json.',
  })
  await chat.answer(card, 'deny')
  await chat.turnEnd(2)
  expect(await chat.file('log')).toBe('old\n')

  await decide(chat, 'say hi', 'allow')
  expect(await chat.file('log')).toBe('old\nhome\n')
  await chat.command('/undo')
  expect(await chat.file('log')).toBe('old\n')
})

test('broken hooks block nothing, and one that says no blocks its call', async () => {
  const hooks = hookFile(
    ['missing', 'UserPromptSubmit', 'no-such-program'],
    ['syntax', 'UserPromptSubmit', 'if ('],
    ['endless', 'UserPromptSubmit', 'yes', { timeout: 0.2 }],
    ['pattern', 'UserPromptSubmit', 'exit 2', { matcher: '^(.*)*(.*)*!$' }],
    ['guard', 'PreToolUse', 'echo Not today; exit 2'],
  )
  const { chat } = await approvedChat({
    files: { [FILE]: hooks, '.kiro/hooks/b.json': '{' },
    env: auto,
  })
  const turn = await chat.ask(`write a.txt ${'x'.repeat(40)}\nsay done`)
  expect([turn.text, await chat.file('a.txt')]).toEqual(['done', undefined])
  expect(chat.notices()).toEqual(
    [
      /“missing” failed.*not found/,
      /“syntax” failed/,
      /“endless” failed.*0.2 s/,
      /“pattern” is skipped/,
      /“guard” said no: Not today/,
    ].map((each) => expect.stringMatching(each)),
  )
})

test('/stop ends a hook', async () => {
  const { chat } = await approvedChat({
    files: { [FILE]: hookFile(['slow', 'Stop', 'exec sleep 98.765']) },
  })
  await chat.send('say hi')
  const isRunning = () => spawnSync('pgrep', ['-xf', 'sleep 98.765']).status === 0
  await vi.waitUntil(isRunning, 30_000)
  await chat.send('/stop')
  await chat.turnEnd(1)
  await expect.poll(isRunning, { timeout: 30_000 }).toBe(false)
})

test('a switch holds at once and after a restart, and changes no file', async () => {
  const hooks = hookFile(
    ['one', 'Stop', log('one')],
    ['two', 'Stop', log('two'), { enabled: false }],
  )
  const { gateway, chat } = await approvedChat({ files: { [FILE]: hooks } })
  await chat.ask('say hi')
  expect(await chat.command('/hooks Off ONE')).toBe('The hook “one” is off in this chat.')
  await gateway.call(`PATCH /api/chats/${chat.id}/kiro/hooks`, { id: `${FILE}#two`, enabled: true })
  await chat.ask('say hi')
  await gateway.crashAndRestart()
  const again = gateway.chat(chat.id)
  await again.ask('say hi')
  expect([await again.file('log'), await again.file(FILE)]).toEqual(['one\ntwo\ntwo\n', hooks])
})

test('in Telegram a member sees the hooks, and only an owner switches them', async () => {
  const { owner, member } = await startKiroBot({
    files: { [FILE]: hookFile(['lint', 'Stop', 'true']) },
  })
  member.say('/hooks off lint')
  await member.sees(/Only an owner can switch a hook/)
  owner.say('/hooks')
  await owner.press(await owner.sees(/1\. lint – Stop, on/), 'Switch off lint')
  expect(await owner.sees(/“lint” is off/)).toBeDefined()
})

test('with no hooks, Kiro is told of none', async () => {
  const { chat, got } = await kiroChat()
  await chat.ask('say hi')
  expect(got('initialize')[0].params.clientCapabilities._meta.kiro).not.toHaveProperty('hooks')
})
