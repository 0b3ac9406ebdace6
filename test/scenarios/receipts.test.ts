// How a turn that changed files ends: its review, its receipt and its check.
import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { startGateway } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { chatOn, openGate, promptsRun, sh, startPuppetGateway } from '../support/puppet.ts'
import { startBot } from '../support/telegram.ts'

const FILES = { 'edit.txt': 'a\nb\n', 'old.txt': 'moved\nwhole\n', 'gone.txt': 'g\n' }
const CHANGE =
  'printf "a\\nB\\nC\\n" >edit.txt; mv old.txt renamed.txt; rm gone.txt; echo n >new.txt'

async function chatWithCheck(check, env) {
  const site = { source: repository(FILES), check }
  return (await startPuppetGateway(env, { projects: { site } })).newChat()
}

function checkOf(chat, turn, state) {
  const found = () => chat.items('receipt').find(({ receipt }) => receipt.turn === turn)?.receipt
  return chat.until(() => found()?.check?.state === state && found().check)
}

test('a receipt counts files and lines, and its check runs only when it is pressed', async () => {
  const chat = await chatWithCheck('touch ran; grep C edit.txt', { POSTERN_TRUST: 'edits' })
  await sh(chat, 'cat edit.txt')
  await sh(chat, CHANGE)
  const receipt = await chat.receipt(2)
  expect(receipt).toMatchObject({ fileCount: 4, added: 3, removed: 2 })
  expect(receipt.files).toMatchObject([
    { path: 'edit.txt', change: 'changed', added: 2, removed: 1 },
    { path: 'gone.txt', change: 'deleted' },
    { path: 'new.txt', change: 'added' },
    { path: 'renamed.txt', change: 'renamed', from: 'old.txt' },
  ])
  expect(receipt.picks.map(({ label }) => label)).toEqual(['Diff', 'Undo', 'Apply', 'Run checks'])
  await chat.command(receipt.picks[0].command)
  expect(chat.items('diff')[0].diffs[0].patch).toMatch(/ a\n-b\n\+B\n\+C/)
  expect(chat.items('receipt')).toHaveLength(1)
  expect(await chat.file('ran')).toBeUndefined()

  await chat.send(receipt.picks[3].command)
  await checkOf(chat, 2, 'passed')
})

test('under auto the check runs by itself, and gives way to the next message', async (context) => {
  needConfinement('bubblewrap', context)
  const chat = await chatWithCheck('sh check.sh', { POSTERN_TRUST: 'auto' })
  await sh(chat, 'echo "echo 2 tests failed; exit 1" >check.sh')
  expect((await checkOf(chat, 1, 'failed')).report).toContain('2 tests failed')
  await sh(chat, 'echo "sleep 600" >check.sh')
  await checkOf(chat, 2, 'running')
  await sh(chat, 'echo true >check.sh')
  await checkOf(chat, 3, 'passed')
  expect((await chat.receipt(2)).check).toBeUndefined()
})

test('a review keeps or discards each file, holds the chat, and outlives a restart', async () => {
  const before = await chatOn(repository(FILES), { POSTERN_TRUST: 'supervised' })
  const gateway = before.client
  await sh(before, CHANGE)
  const card = await before.openCard('review')
  expect(card.files.map(({ path }) => path)).toEqual([
    'edit.txt',
    'gone.txt',
    'new.txt',
    'renamed.txt',
  ])
  for (const command of ['/apply', '/undo', '/fork'])
    expect(await before.command(command)).toMatch(/in review/)
  await before.command('/stop')
  expect(await before.command('say(texts.join())')).toMatch(/waits for an answer to the card/)
  await gateway.crashAndRestart()

  const chat = gateway.chat(before.id)
  await gateway.json(`/api/cards/${card.id}/answer`, { choice: 'allow', discard: [1, 3] })
  await chat.turnEnd(2)
  expect(chat.text(2)).toMatch(/were discarded: gone\.txt/)
  const paths = ['edit.txt', 'gone.txt', 'new.txt', 'old.txt', 'renamed.txt']
  expect(await Promise.all(paths.map((path) => chat.file(path)))).toEqual([
    'a\nB\nC\n',
    'g\n',
    'n\n',
    'moved\nwhole\n',
    undefined,
  ])
  expect((await chat.receipt(1)).files.map(({ path }) => path)).toEqual(['edit.txt', 'new.txt'])
})

test('Deny on a review discards all and passes on its reason, and /redo brings it back', async () => {
  const chat = await chatOn(repository(FILES), { POSTERN_TRUST: 'supervised' })
  await sh(chat, CHANGE)
  await chat.answer(await chat.openCard('review'), 'deny', 'Too much at once')
  await chat.turnEnd(2)
  expect([await chat.file('edit.txt'), await chat.file('new.txt')]).toEqual(['a\nb\n', undefined])
  expect((await promptsRun(chat)).at(-1)).toBe('Too much at once')
  expect(chat.items('receipt')).toEqual([])
  await chat.command('/redo')
  expect(await chat.file('new.txt')).toBe('n\n')
})

test('a discard takes back the turn’s commits, and the agent knows of it after an undo too', async () => {
  const chat = await chatOn(repository(FILES), { POSTERN_TRUST: 'supervised' })
  await sh(chat, `${CHANGE}; git -c user.name=Test -c user.email=test@example.com commit -qam Work`)
  await chat.answer(await chat.openCard('review'), 'deny')
  expect(await sh(chat, 'git log --format=%s; git status --short')).toBe('First\n')
  await chat.command('/undo')
  expect((await chat.ask('say(texts.join())')).text).toMatch(/were discarded: edit\.txt/)
})

test('a command that waited behind a check comes after the review’s answer', async () => {
  const check = 'until [ -e go ]; do sleep 0.05; done'
  const chat = await chatWithCheck(check, { POSTERN_TRUST: 'supervised' })
  await sh(chat, CHANGE)
  const card = await chat.openCard('review')
  await chat.command('/check')
  await chat.answer(card, 'deny')
  await chat.send('/apply')
  await chat.send('/fork')
  openGate(chat.client, 'go')
  const { goTo } = await chat.until(() => chat.items('reply').find((reply) => reply.goTo))
  expect(chat.items('undo')).toHaveLength(1)
  // That one file is the gate's.
  expect(chat.notices().at(-1)).toContain('1 file changed, 0 insertions')
  expect(await chat.client.chat(goTo).file('new.txt')).toBeUndefined()
})

test.for(['supervised', 'ask'])(
  'under %s, the reason on a Deny runs for whoever wrote it',
  async (trust, context) => {
    needConfinement('bubblewrap', context)
    const env = { POSTERN_TRUST: trust }
    const { gateway, telegram, ...people } = await startBot({
      env,
      rateLimits: false,
      privacy: false,
    })
    await gateway.act('people', 'grant telegram:43')
    const group = telegram.group()
    const [owner, approver] = [people.owner.in(group), people.member.in(group)]
    owner.say('@postern_bot write a.txt')
    approver.reply(await owner.card(), 'Deny Not that file')
    await (await gateway.latestChat()).turnEnd(2)
    await approver.ask('/usage', /Member, today: 0\.25 credits/)
  },
)

test('an edit that a review could not show gets a card instead', async () => {
  const project = repository({ '.gitignore': 'dist/\n' })
  const env = { POSTERN_PROJECT: project, POSTERN_TRUST: 'supervised' }
  const chat = await (await startGateway({ env })).newChat()
  await chat.askAndAllow('write dist/deep/app.js')
  await chat.ask('write src/deep/app.js')
  await chat.openCard('review')
  expect(chat.cards().map(({ kind }) => kind)).toEqual(['permission', 'review'])
})
