// State that is damaged, is from a newer version, or comes back from a backup.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from 'vitest'
import { digest } from '../../gateway/ids.ts'
import { Gateway, scratch, startGateway } from '../support/gateway.ts'
import { startKiroGateway } from '../support/kiro.ts'
import { PUPPET, sh, startPuppetGateway } from '../support/puppet.ts'

const PAGE = 4096
const PLUGINS = ['kiro', 'pulls', 'push', 'schedules', 'tools', 'tunnel', 'worker']

const fileOf = (gateway, name = 'postern') => join(gateway.state, `data/${name}.db`)
const contentOf = (file) => digest(readFileSync(file, 'latin1'))

function sql(file, statement) {
  using db = new DatabaseSync(file)
  return db.prepare(statement).get()
}

/** Spoils a page that no start-up reads. */
function spoilAudit(file) {
  const { rootpage } = sql(file, "SELECT rootpage FROM sqlite_schema WHERE name = 'audit'")
  writeFileSync(file, readFileSync(file).fill(0xff, (rootpage - 1) * PAGE, rootpage * PAGE))
}

function restore(backup, state) {
  rmSync(state, { recursive: true, force: true })
  execFileSync('sh', ['-c', 'mkdir -m 700 "$1" && tar -xzpf "$0" -C "$1"', backup, state])
}

async function withWork() {
  const gateway = await startPuppetGateway()
  const chat = await gateway.newChat()
  await sh(chat, 'echo work >file')
  return { gateway, id: chat.id }
}

test('a database that is cut short, emptied or gone is refused, and a backup brings it back', async () => {
  const { gateway, id } = await withWork()
  const [file, backup] = [fileOf(gateway), join(scratch(), 'backup.tar.gz')]
  await gateway.cli('backup', backup)
  await gateway.stop()
  const whole = readFileSync(file)
  for (const damaged of [
    whole.subarray(0, 5 * PAGE),
    Buffer.alloc(whole.length),
    Buffer.alloc(0),
  ]) {
    writeFileSync(file, damaged)
    await expect(gateway.start()).rejects.toThrow(
      /with 2: .*(damaged|empty).*Restore a backup.*\n$/,
    )
    expect(readFileSync(file).equals(damaged)).toBe(true)
  }
  rmSync(file)
  await expect(gateway.start()).rejects.toThrow(/postern\.db is missing/)

  restore(backup, gateway.state)
  expect(await (await gateway.start()).chat(id).file('file')).toBe('work\n')
})

test('damage deep inside is named when it is met, spoils no backup, and is found after a crash', async () => {
  const { gateway } = await withWork()
  await gateway.stop()
  spoilAudit(fileOf(gateway))
  await gateway.start()
  const folder = scratch()
  const { code, stderr } = await gateway.cli('backup', join(folder, 'backup.tar.gz'))
  expect([code, stderr]).toEqual([2, expect.stringMatching(/postern\.db is damaged/)])
  expect(readdirSync(folder)).toEqual([])
  expect((await gateway.cli('audit')).stderr).toMatch(/is damaged.*Restore a backup/)

  await gateway.stop('SIGKILL')
  const files = [fileOf(gateway), `${fileOf(gateway)}-wal`]
  const before = files.map(contentOf)
  await expect(gateway.start()).rejects.toThrow(/postern\.db is damaged.*Restore a backup/)
  expect(files.map(contentOf)).toEqual(before)
})

test('a newer version’s database and settings are refused, and left as they are', async () => {
  const gateway = await startGateway()
  await gateway.stop()
  sql(fileOf(gateway), 'PRAGMA user_version = 999')
  const before = contentOf(fileOf(gateway))
  await expect(gateway.start()).rejects.toThrow(/with 2: .*postern\.db was written by a newer/)
  expect(contentOf(fileOf(gateway))).toBe(before)

  const config = '{ "telegram": { "holograms": true } }'
  const other = new Gateway({ config })
  await expect(other.start()).rejects.toThrow(/with 2: .*unknown key "telegram\.holograms"/)
  expect(readFileSync(join(other.state, 'config.json'), 'utf8')).toBe(config)
})

test.for([
  ['newer', (file) => sql(file, 'PRAGMA user_version = 999'), /written by a newer Postern/],
  ['damaged', (file) => writeFileSync(file, 'no database'.repeat(99)), /damaged.*Restore a backup/],
])('plugins refuse their %s tables, and the rest goes on', async ([, spoil, refusal]) => {
  const state = scratch({ 'data/lock': '' })
  const files = PLUGINS.map((name) => fileOf({ state }, `plugin-${name}`))
  for (const file of files) spoil(file)
  const before = files.map(contentOf)
  const gateway = await startGateway({ env: { POSTERN_HOME: state } })
  expect((await (await gateway.newChat()).ask('list')).outcome).toBe('done')
  const { problems } = await gateway.json('/api/status')
  for (const name of ['pulls', 'push', 'schedules'])
    expect(problems.find((each) => each.startsWith(name))).toMatch(refusal)
  expect((await gateway.call('GET /api/schedules')).error).toMatch(refusal)
  await gateway.stop()

  const kiro = await startKiroGateway({ env: { POSTERN_HOME: state } })
  const chat = await kiro.newChat()
  await chat.send('say hello')
  expect((await chat.openCard('retry')).text).toMatch(refusal)
  expect(files.map(contentOf)).toEqual(before)
})

test('a backup taken while chats stream, write and come and go restores each of them', async () => {
  const gateway = await startPuppetGateway()
  const [talker, writer] = [await gateway.newChat(), await gateway.newChat()]
  await gateway.json('/api/schedules', { cron: '0 9 1 1 *', text: 'Happy new year' })
  await sh(writer, 'echo first >kept')
  await writer.send(
    `for (let n = 0; ; n++) say(sh('echo x >>log; mkdir d; touch d/f; rm -r d; echo .'))`,
  )
  await talker.send(`for (let n = 0; ; n++) { say(n + ' '); sh('sleep 0.01') }`)
  await talker.until(() => talker.text())
  await writer.until(() => writer.text(2))
  const shown = talker.text()

  const backup = join(scratch(), 'backup.tar.gz')
  let result
  void gateway.cli('backup', backup).then((ended) => (result = ended))
  while (!result) await (await gateway.newChat()).ask(`say('new')`)
  expect(result).toMatchObject({ code: 0, stderr: '' })
  await gateway.stop('SIGKILL')

  const state = join(scratch(), 'elsewhere')
  restore(backup, state)
  const { ids } = sql(fileOf({ state }), 'SELECT json_group_array(id) AS ids FROM workspaces')
  expect(JSON.parse(ids)).toEqual(expect.arrayContaining(readdirSync(join(state, 'workspaces'))))
  const env = { POSTERN_HOME: state, POSTERN_PLUGINS: PUPPET, POSTERN_AGENT: 'puppet' }
  const restored = await startGateway({ env })
  const [talked, wrote] = [restored.chat(talker.id), restored.chat(writer.id)]
  expect(await talked.turnEnd(1)).toMatchObject({ outcome: 'interrupted' })
  expect(talked.text().slice(0, shown.length)).toBe(shown)
  expect((await restored.json('/api/schedules')).schedules).toHaveLength(1)
  await wrote.receipt(2)
  expect(await wrote.file('log')).toMatch(/^x\n/)
  await wrote.command('/undo')
  expect([await wrote.file('log'), await wrote.file('kept')]).toEqual([undefined, 'first\n'])
})
