import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { Gateway, scratch, startGateway } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { addChat, withDatabase } from '../support/history.ts'
import { startPuppetGateway, workspaceFolders, workspaceProcesses } from '../support/puppet.ts'
import { startBot } from '../support/telegram.ts'

const ids = async (gateway, query = '') =>
  (await gateway.json(`/api/chats?${query}`)).chats.map(({ id }) => id)
const search = (gateway, words) => gateway.json(`/api/search?${new URLSearchParams({ words })}`)

test('pins lead the list, a name outlasts the agent’s, and new work leaves the archive', async () => {
  const gateway = await startPuppetGateway()
  const [first, second] = [await gateway.newChat(), await gateway.newChat()]
  const change = (chat, listing) => gateway.call(`PATCH /api/chats/${chat.id}`, listing)
  await change(first, { title: ' My\nname ', pinned: true })
  await first.ask("update({ sessionUpdate: 'session_info_update', title: 'Its name' })")
  await second.ask("say('hello')")
  expect(await ids(gateway)).toEqual([first.id, second.id])
  expect(await ids(gateway, `limit=1&after=${first.id}`)).toEqual([second.id])
  expect(await change(first, {})).toMatchObject({ title: 'My name', unread: true })
  expect(await change(first, { unread: false })).toMatchObject({ unread: false, pinned: true })
  expect((await change(first, { title: ' ' })).error).toMatch(/"title" is wrong/)

  await change(second, { archived: true })
  expect(await ids(gateway, 'archived=false')).toEqual([first.id])
  expect(await ids(gateway, 'archived=true')).toEqual([second.id])
  await second.ask("say('again')")
  expect(await ids(gateway, 'archived=true')).toEqual([])
})

test('deleting takes the files, processes, cards and words, and keeps what was spent', async () => {
  const { gateway, owner } = await startBot({ env: { POSTERN_TRUST: 'edits' } })
  owner.say('write secret.txt marmalade')
  await owner.sees('I wrote secret.txt.')
  owner.say('run touch other')
  const card = await owner.card()
  const { id } = await gateway.latestChat()
  const [folder] = workspaceFolders(gateway)
  expect((await search(gateway, 'marmalade')).hits).toHaveLength(1)

  expect((await gateway.call(`DELETE /api/chats/${id}`)).error).toMatch(/exists nowhere else/)
  expect((await gateway.call(`DELETE /api/chats/${id}?force=true`)).status).toBe(200)
  await owner.sees('This chat was deleted.')
  await expect.poll(() => card.text).toMatch(/stopped the turn/)
  expect(existsSync(folder)).toBe(false)
  expect(workspaceProcesses(gateway)).toEqual([])
  expect(await search(gateway, 'marmalade')).toEqual({ chats: [], hits: [] })
  for (const path of ['', '/export', '/transcript', '/files/secret.txt'])
    expect((await gateway.fetch(`/api/chats/${id}${path}`)).status, path).toBe(404)
  expect((await gateway.json('/api/usage')).days.at(-1).credits).toBeGreaterThan(0)

  await gateway.crashAndRestart()
  owner.say('list')
  await owner.sees('The workspace is empty.')
  expect(await ids(gateway)).not.toContain(id)
})

test('deleting a chat that works directly in a project leaves the project', async () => {
  const project = scratch({ 'a.txt': 'mine' })
  const gateway = await startGateway({ env: { POSTERN_PROJECT: project, POSTERN_TRUST: 'edits' } })
  const chat = await (await gateway.newChat()).goTo('/project 1 direct')
  await chat.ask('write b.txt')
  expect((await gateway.call(`DELETE /api/chats/${chat.id}`)).status).toBe(200)
  expect(['a.txt', 'b.txt'].map((name) => existsSync(`${project}/${name}`))).toEqual([true, true])
})

test('retention is off by default, and never deletes a pin or unapplied work', async () => {
  const env = { POSTERN_PROJECT: repository({ 'a.txt': 'a' }), POSTERN_TRUST: 'edits' }
  const gateway = await startGateway({ env })
  const chats = {}
  for (const name of ['talk', 'applied', 'work', 'redone', 'pinned', 'recent'])
    chats[name] = await gateway.newChat()
  await chats.talk.ask('hello')
  await chats.work.ask('write b.txt')
  await chats.applied.ask('write c.txt')
  await chats.applied.command('/apply')
  await chats.redone.ask('write d.txt')
  for (const command of ['/undo', '/apply', '/redo']) await chats.redone.command(command)
  await gateway.call(`PATCH /api/chats/${chats.pinned.id}`, { pinned: true })
  await gateway.stop()
  const sql = 'UPDATE chats SET activeAt = 1 WHERE id != ?'
  withDatabase(gateway, (db) => db.run(sql, chats.recent.id))
  gateway.env.POSTERN_LOG_LEVEL = 'debug'

  await gateway.start()
  await gateway.logged(/Tidied up/)
  expect(await ids(gateway, 'archived=false')).toHaveLength(6)
  await gateway.act('storage', 'retain', { days: '30 days' })
  await gateway.stop()
  const from = gateway.output.length
  await gateway.start()
  await gateway.logged(/Tidied up/, from)
  expect(await ids(gateway, 'archived=false')).toEqual([chats.pinned.id, chats.recent.id])
  expect(await ids(gateway, 'archived=true')).toEqual(
    expect.arrayContaining([chats.work.id, chats.redone.id]),
  )
})

test('search finds words as people type them, in old chats and in a running turn', async () => {
  const gateway = new Gateway()
  withDatabase(gateway, (db) =>
    addChat(db, 'old', [
      ['Why does the Café page crash?', 'The `pars', 'eDate()` call is **wrong**.'],
      ['请修复数据库连接', 'NOT done, OR not yet.'],
    ]),
  )
  await gateway.start()
  const found = async (words) => (await search(gateway, words)).hits.map((hit) => hit.excerpt)
  for (const words of ['cafe', 'CAFE\u0301 crash', '“page crash”', 'cras'])
    expect(await found(words), words).toEqual(['Why does the Café page crash?'])
  expect(await found('parseDate()')).toEqual(['The parseDate() call is wrong.'])
  expect(await found('数据库')).toEqual(['请修复数据库连接'])
  expect(await found('NOT OR')).toEqual(['NOT done, OR not yet.'])
  for (const words of ['"crash page"', '*', '"', 'text:cafe', 'a\0b', 'NEAR(('])
    expect(await found(words), words).toEqual([])
  await gateway.call('PATCH /api/chats/old', { title: 'Über Привет bug' })
  expect((await search(gateway, 'bug привет uber')).chats).toMatchObject([{ id: 'old' }])

  const chat = await gateway.newChat()
  await chat.send('count 1000')
  for (const number of ['2', '4']) {
    await chat.until(() => chat.text().includes(`${number},`))
    const { seq } = chat.items('text')[0]
    expect((await search(gateway, number)).hits).toMatchObject([{ chat: chat.id, seq }])
  }
  const exported = await gateway.json('/api/chats/old/export?format=json')
  expect(exported.chat.title).toBe('Über Привет bug')
  expect(exported.events.map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11])
})
