import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { kiroChat } from './support.ts'

const files = { 'my docs/a.md': 'a', 'big/slow': '', 'big/b.md': 'b' }
const ready = (chat, text) => chat.until(() => chat.notices().some((each) => each.includes(text)))

test('a folder is added, updated and removed, and only then does Kiro get the tool', async () => {
  const { chat, got } = await kiroChat({ files, env: { POSTERN_TRUST: 'auto' } })
  expect(await chat.command('/knowledge add nowhere')).toBe('This chat has no folder “nowhere”.')
  expect(await chat.command('/knowledge Add “my docs”')).toBe('“my docs” is being indexed.')
  await ready(chat, '“my docs” is ready, with 1 item')
  const declared = got('initialize').map(({ params }) => params.clientCapabilities._meta.kiro)
  expect(declared.map(({ knowledge }) => knowledge)).toEqual([undefined, true])
  expect(await chat.command('/knowledge add my docs/')).toMatch(/has that name or folder/)

  await chat.ask('run touch "my docs/b.md"')
  await chat.command('/knowledge update my docs')
  await ready(chat, 'with 2 items')
  expect(await chat.command('/knowledge')).toMatch(/^• my docs – 2 items/)
  await chat.command('/knowledge remove my docs')
  expect(await chat.command('/knowledge')).toMatch(/has no knowledge base/)
})

test('indexing keeps the agent awake through idleness and /stop, and can be cancelled', async () => {
  const { gateway, chat, got } = await kiroChat({ files, env: { POSTERN_IDLE_SECONDS: '1' } })
  const path = `/api/chats/${chat.id}/kiro/knowledge`
  await gateway.json(path, { path: 'big', name: 'Big' })
  await chat.command('/stop')
  // Nothing happens that could be waited for.
  await sleep(2000)
  expect((await gateway.json(path)).bases).toMatchObject([
    { name: 'Big', indexing: true, percent: 42 },
  ])
  expect(await gateway.call(`PATCH ${path}`, { name: 'Big', change: 'remove' })).toMatchObject({
    status: 409,
  })
  await gateway.call(`PATCH ${path}`, { name: 'Big', change: 'cancel' })
  expect([(await gateway.json(path)).bases, got('initialize').length]).toEqual([[], 2])

  await gateway.json(path, { path: 'big' })
  await chat.send('/drop')
  await ready(chat, 'did not finish indexing “big”')
})

test('a route says that Kiro is signed out', async () => {
  const { gateway, chat } = await kiroChat({ signedIn: false })
  const { status, error } = await gateway.call(`GET /api/chats/${chat.id}/kiro/knowledge`)
  expect([status, error]).toEqual([503, expect.stringMatching(/signed out/)])
})
