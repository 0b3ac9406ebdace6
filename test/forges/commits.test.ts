// Commits on their way between a chat and a forge.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { useForge } from '../support/forges.ts'
import { writeFiles } from '../support/gateway.ts'
import { git } from '../support/git.ts'
import { PUPPET, sh, startPuppetGateway } from '../support/puppet.ts'
import { commitFiles } from '../support/repository-chat.ts'
import { startBot } from '../support/telegram.ts'
import { FILES, QUICK } from './pulls.ts'

const forge = useForge('github')
const POSTERN_PLUGINS = `${PUPPET},${join(import.meta.dirname, 'desk-plugin.mjs')}`
const start = (project) =>
  startPuppetGateway({ ...forge.env, ...QUICK, POSTERN_PLUGINS, POSTERN_PROJECT: project })

test('a plugin starts from a branch, merges and pushes, but never by force or to the default', async () => {
  const { path, address, owner, file, clone } = await forge.newRepo(FILES)
  await owner.push('topic', { 'README.md': 'Topic\n' })
  const gateway = await start(address)
  const chat = await gateway.newChat()
  const repo = { forge: 'github', path }
  const desk = async (name, ...args) =>
    (await gateway.json('/api/desk', { name, args: [chat.id, ...args] })).result

  await expect(desk('startFrom', repo, 'none')).rejects.toThrow('has no branch none')
  await desk('startFrom', repo, 'topic')
  expect(await chat.file('README.md')).toBe('Topic\n')
  await owner.push('main', { 'README.md': 'Main\n', 'new.txt': 'New\n' })
  expect(await desk('merge', repo, 'main')).toEqual(['README.md'])
  await sh(chat, 'git add -A')
  await expect(desk('commit', 'Merge')).rejects.toThrow('Conflicts are left in README.md')
  await expect(desk('startFrom', repo, 'main')).rejects.toThrow('its files would be lost')

  await sh(chat, 'echo Both > README.md')
  const { commit, left } = await desk('commit', 'Merge')
  expect(left).toEqual([])
  expect(await desk('merge', repo, 'main')).toEqual([])
  await expect(desk('push', repo, commit, 'main')).rejects.toThrow('main is the default branch')
  await desk('push', repo, commit, 'topic')
  expect([await file('main', 'README.md'), await file('topic', 'README.md')]).toEqual([
    'Main\n',
    'Both\n',
  ])
  expect(git(await clone(), 'rev-list', 'origin/topic..main')).toBe('')

  await owner.push('topic', { 'README.md': 'Rewritten\n' }, { force: true })
  await expect(desk('push', repo, commit, 'topic')).rejects.toThrow(
    'has commits that this branch lacks',
  )
  expect(await file('topic', 'README.md')).toBe('Rewritten\n')
})

test('/pr finds a folder’s forge, and asks before it publishes what the chat began with', async () => {
  const { path, owner, clone, file } = await forge.newRepo(FILES)
  const folder = await clone()
  git(folder, 'remote', 'set-url', 'origin', `git@127.0.0.1:${path}.git`)
  const gateway = await start(folder)
  const repo = await forge.client().repo(path)

  const clean = await gateway.newChat()
  await sh(clean, 'true')
  expect(await clean.command('/pr')).toBe('This chat’s files hold nothing that main lacks.')
  await sh(clean, 'echo One > one.txt')
  expect(await clean.command('/pr One\nBy hand')).toContain('is open, into main: One')
  await owner.merge(1)
  await sh(clean, 'echo Two >> one.txt')
  expect(await clean.command('/pr Two')).toContain('Pull request 2')
  expect((await repo.pulls.get(2)).branch).toBe(`${(await repo.pulls.get(1)).branch}-2`)

  commitFiles(folder, { 'README.md': 'Unpushed\n' })
  writeFiles(folder, { 'notes.txt': 'Private\n' })
  const chat = await gateway.newChat()
  await sh(chat, 'echo More >> README.md')
  expect(await chat.command('/pr')).toMatch(
    /before this chat: 1 commit, and changes to notes.txt\.$/,
  )
  expect(git(await clone(), 'branch', '-r').match(/postern/g)).toHaveLength(2)
  expect(await chat.command(chat.items('reply').at(-1).picks[0].command)).toContain(
    'Pull request 3',
  )
  expect(await file((await repo.pulls.get(3)).branch, 'notes.txt')).toBe('Private\n')
  expect(git(folder, 'status', '--short')).toBe('?? notes.txt\n')
})

test('in Telegram, the receipt’s button opens it for an owner, who hears of its checks', async () => {
  const site = await forge.newRepo(FILES)
  const puppet = { POSTERN_PLUGINS, POSTERN_AGENT: 'puppet', POSTERN_PROJECT: site.address }
  const { owner, member } = await startBot({ env: { ...forge.env, ...QUICK, ...puppet } })
  member.say('/pr')
  await member.sees('Only an owner can open a pull request')
  owner.say('sh("echo Hi > greeting.txt"); say("Done")')
  await owner.press(await owner.sees('Changed 1 file'), 'Pull request')
  await owner.sees('is open, into main: Add a greeting')
  const [{ head }] = await (await forge.client().repo(site.path)).pulls.list()
  await site.owner.setCheck(head, { name: 'build', state: 'passed' })
  await owner.sees('have passed')
})
