import { rmSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch, writeFiles } from '../support/gateway.ts'
import { git, repository } from '../support/git.ts'
import { startPuppetGateway, workspaceFolders } from '../support/puppet.ts'

async function withSpare(project, config) {
  const gateway = await startPuppetGateway({ POSTERN_SPARE: 'true' }, { project, ...config })
  await gateway.logged(/A spare is ready/)
  return { gateway, spare: workspaceFolders(gateway)[0], chat: await gateway.newChat() }
}

test('a new chat takes the spare, and another is made', async () => {
  const { gateway, spare, chat } = await withSpare(repository({ 'a.txt': 'one' }))
  const from = gateway.output.length
  expect((await chat.ask('say(process.cwd())')).text).toBe(spare)
  await gateway.logged(/A spare is ready/, from)
  expect(workspaceFolders(gateway)).toHaveLength(2)

  // The unused one holds no work, so it goes. The chat's stays.
  gateway.env.POSTERN_SPARE = 'false'
  await gateway.crashAndRestart()
  await expect.poll(() => workspaceFolders(gateway)).toEqual([spare])
})

const LOOK = `say(sh('cat *.txt; git log -1 --format=%s 2>/dev/null || true'))`
const changes = {
  'an edit': [(project) => writeFiles(project, { 'a.txt': 'two' }), 'twodirtyFirst\n'],
  'a new file': [(project) => writeFiles(project, { 'c.txt': 'new' }), 'onedirtynewFirst\n'],
  'a deletion': [(project) => rmSync(join(project, 'a.txt')), 'dirtyFirst\n'],
  'a commit': [
    (project) => git(project, 'commit', '--allow-empty', '-m', 'Next'),
    'onedirtyNext\n',
  ],
  'an edit that keeps the size and time of an uncommitted file': [
    (project) => {
      const { atime, mtime } = statSync(join(project, 'b.txt'))
      writeFiles(project, { 'b.txt': 'DIRTY' })
      utimesSync(join(project, 'b.txt'), atime, mtime)
    },
    'oneDIRTYFirst\n',
  ],
}

test.for(Object.keys(changes))('the chat sees %s made after the spare', async (name) => {
  const [change, expected] = changes[name]
  const project = repository({ 'a.txt': 'one' })
  writeFiles(project, { 'b.txt': 'dirty' })
  const { chat } = await withSpare(project)
  change(project)
  expect((await chat.ask(LOOK)).text).toBe(expected)
})

test('the chat sees an edit to a plain folder made after the spare', async () => {
  const project = scratch({ 'a.txt': 'one' })
  const { chat } = await withSpare(project)
  writeFiles(project, { 'a.txt': 'two' })
  expect((await chat.ask(LOOK)).text).toBe('two')
})

test('the chat has the settings as they are, however lately they changed', async () => {
  const project = scratch({ 'a.txt': 'one' })
  const { gateway, chat } = await withSpare(project)
  gateway.writeConfig({ project, puppet: { greeting: 'changed' } })
  expect((await chat.ask('say(greeting)')).text).toBe('changed')

  gateway.writeConfig({ project: scratch({ 'a.txt': 'another' }), puppet: { greeting: 'changed' } })
  expect(await (await gateway.newChat()).file('a.txt')).toBe('another')
})
