import { expect, test } from 'vitest'
import { Gateway, startGateway } from '../support/gateway.ts'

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
  expect((await chat.askAndAllow('list')).text).toBe('- `notes`')
})
