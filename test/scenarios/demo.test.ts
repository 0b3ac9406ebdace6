import { expect, test } from 'vitest'
import { Gateway, scratch, startGateway } from '../support/gateway.ts'

test('--demo prints a link and serves an agent that says what it is', async () => {
  const gateway = await new Gateway({ env: { POSTERN_AGENT: '' } }).start(['--demo'])
  await gateway.logged(/Sign in once with http:\/\/127\.0\.0\.1:\d+\/sign-in#\S{40}/)
  const chat = await gateway.newChat()
  expect((await chat.ask('hello')).text).toContain('There is no model behind me')
})

test('the demo agent really writes and runs, and only once it is allowed', async () => {
  const chat = await (await startGateway()).newChat()
  await chat.send('write notes/a.txt first')
  const card = await chat.openCard()
  expect(card.diffs).toEqual([{ path: 'notes/a.txt', patch: '@@ -1,0 +1,1 @@\n+first' }])
  expect(await chat.file('notes/a.txt')).toBeUndefined()
  await chat.answer(card, 'allow')
  await chat.turnEnd(1)
  expect(await chat.file('notes/a.txt')).toBe('first\n')

  await chat.send('run rm notes/a.txt')
  await chat.answer(await chat.openCard(), 'deny')
  await chat.turnEnd(2)
  expect((await chat.askAndAllow('run cat notes/a.txt; exit 3')).text).toMatch(/code 3[^]*first/)
  expect((await chat.ask('list')).text).toBe('- `notes`')
})

test('the demo agent edits, reads and deletes, asks before each, and reports credits', async () => {
  const env = { POSTERN_PROJECT: scratch({ '.env': 'KEY=1' }) }
  const chat = await (await startGateway({ env })).newChat()
  expect((await chat.askAndAllow('append .env MORE=2')).credits).toBe(0.25)
  expect((await chat.askAndAllow('read .env')).text).toMatch(/KEY=1\n +MORE=2$/)
  await chat.askAndAllow('delete .env')
  expect(await chat.file('.env')).toBeUndefined()
  expect((await chat.askAndAllow('delete .env')).text).toMatch(/did not work.*ENOENT/)
  expect(chat.items('tool').at(-1).tool.status).toBe('failed')
  expect(chat.cards().map(({ act }) => `${act.capability} ${act.paths}`)).toEqual([
    'write .env',
    'read .env',
    'write .env',
    'write .env',
  ])
})
