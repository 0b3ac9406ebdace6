import { expect, test } from 'vitest'
import { startGateway } from '../support/gateway.ts'

const NO_PUSH = { effect: 'deny', capability: 'shell', match: 'git push' }

test('bad input is refused with the cause, and changes nothing', async () => {
  const gateway = await startGateway({ env: { POSTERN_DAY_CREDITS: '40' } })
  await gateway.json('/api/policy/rules', NO_PUSH)
  const chat = await gateway.newChat()
  await chat.send('run touch a.txt')
  const card = `/api/cards/${(await chat.openCard()).id}`
  const state = () =>
    Promise.all(['policy', 'usage', 'cards'].map((name) => gateway.json(`/api/${name}`)))
  const before = await state()

  for (const [route, body, status, cause] of [
    ['PUT /api/policy', {}, 400, '"text"'],
    ['PUT /api/policy', { text: '\n\nforbid (' }, 400, 'Line 3'],
    ['PUT /api/policy', { text: '', was: '' }, 409, 'changed elsewhere'],
    ['POST /api/policy/rules', NO_PUSH, 409, 'already'],
    ['POST /api/policy/rules', { ...NO_PUSH, effect: 'maybe' }, 400, '"effect"'],
    ['POST /api/policy/rules', { ...NO_PUSH, macth: 'ls' }, 400, 'macth'],
    ['POST /api/policy/test', { capability: 'shell', subject: ' ' }, 400, 'Say what to test'],
    ['POST /api/policy/test', { capability: 'read', subject: 'a', chat: 'x' }, 404, 'chat'],
    ['GET /api/policy/decisions?limit=0', undefined, 400, '"limit"'],
    ['GET /api/policy/decisions?before=x', undefined, 400, '"before"'],
    ['DELETE /api/grants/x', undefined, 404, 'no such grant'],
    ['GET /api/usage?days=367', undefined, 400, '"days"'],
    ['PUT /api/usage/limits', { chatCredits: -1 }, 400, '"chatCredits"'],
    ['PUT /api/usage/limits', { turnMinutes: 1e6 }, 400, 'turnMinutes'],
    ['PUT /api/usage/limits', { chatCredits: 5, dayCredits: 5 }, 409, 'POSTERN_DAY_CREDITS'],
    ['POST /api/cards/x/files', { position: 0, keep: true }, 404, 'no such card'],
    [`POST ${card}/files`, { position: 0, keep: false }, 400, 'no file'],
    [`POST ${card}/answer`, { choice: 'allow', discard: [0] }, 400, 'no file'],
    [`POST ${card}/answer`, { choice: 'allow', discard: [-1] }, 400, '"discard.0"'],
  ]) {
    const refusal = { status, error: expect.stringContaining(cause) }
    expect.soft(await gateway.call(route, body), route).toEqual(refusal)
  }
  expect(await state()).toEqual(before)
})

test('the log is read in pages, which keep to their filter', async () => {
  const gateway = await startGateway()
  await gateway.json('/api/policy/rules', NO_PUSH)
  const chat = await gateway.newChat()
  for (const text of ['run git push 1', 'list', 'run git push 2', 'run git push 3']) {
    await chat.ask(text)
  }
  const read = (query) => gateway.json(`/api/policy/decisions?effect=deny&limit=2&${query}`)
  const subjects = ({ decisions, more }) => [decisions.map(({ subject }) => subject), more]
  const first = await read('')
  expect(subjects(first)).toEqual([['git push 3', 'git push 2'], true])
  expect(subjects(await read(`before=${first.decisions[1].id}`))).toEqual([['git push 1'], false])
  expect(subjects(await read('words=%25'))).toEqual([[], false])
})
