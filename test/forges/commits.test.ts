// Commits on their way between a chat and a forge.
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { needConfinement } from '../support/confinement.ts'
import { useForge } from '../support/forges.ts'
import { Gateway, ROOT, scratch, writeFiles } from '../support/gateway.ts'
import { git } from '../support/git.ts'
import { likeTheImage } from '../support/groups.ts'
import { PUPPET, sh, startPuppetGateway } from '../support/puppet.ts'
import { GOOGLE, heard, startPush, subscribed } from '../support/push.ts'
import { commitFiles } from '../support/repository-chat.ts'
import { startSlackBot } from '../support/slack.ts'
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
    /outside this chat: 1 commit, and changes to notes.txt\.$/,
  )
  expect(git(await clone(), 'branch', '-r').match(/postern/g)).toHaveLength(2)
  expect(await chat.command(chat.items('reply').at(-1).picks[0].command)).toContain(
    'Pull request 3',
  )
  expect(await file((await repo.pulls.get(3)).branch, 'notes.txt')).toBe('Private\n')
  expect(git(folder, 'status', '--short')).toBe('?? notes.txt\n')
})

test('/pr asks about the user’s lines in a file that the chat changed, and commits pulled later', async () => {
  const files = { ...FILES, '.gitattributes': '*.bat eol=crlf\n', 'run.bat': 'echo\n' }
  const { path, clone, file } = await forge.newRepo(files)
  const folder = await clone()
  writeFiles(folder, { 'README.md': 'Hello\nPrivate\n' })
  const chat = await (await start(folder)).newChat()
  await sh(chat, 'echo More | tee -a README.md run.bat')
  expect(await chat.command('/pr One')).toMatch(/outside this chat: changes to README.md\.$/)
  expect(await chat.command('/pr anyway One')).toContain('is open')
  await sh(chat, 'echo Again >> README.md')
  expect(await chat.command('/pr Two')).toContain('has this chat’s latest work')

  writeFiles(folder, { 'README.md': 'Hello\n' })
  commitFiles(folder, { 'plans.txt': 'Unpushed\n' })
  await chat.client.json(`/api/chats/${chat.id}/git/fetch`, {})
  await chat.client.json(`/api/chats/${chat.id}/git/merge`, { branch: 'main', project: true })
  expect(await chat.command('/pr Three')).toMatch(/outside this chat: 1 commit\.$/)
  const [{ branch }] = await (await forge.client().repo(path)).pulls.list()
  await expect(file(branch, 'plans.txt')).rejects.toThrow('plans.txt')
})

test.for([
  ['cannot see it', () => forge.tokens.stranger, 'has no repos/'],
  ['may only read it', () => forge.tokens.reader, 'Nothing was pushed'],
  ['has been revoked', () => 'no-longer-a-token', 'does not take the token'],
])('a project goes on with the user’s credentials if the token %s', async ([, token, refusal]) => {
  const { address, clone } = await forge.newRepo(FILES)
  const stored = `${forge.url.replace('//', `//owner:${forge.tokens.owner}@`)}\n`
  const userHome = scratch({
    '.gitconfig': '[credential]\nhelper = store\n',
    '.git-credentials': stored,
  })
  const puppet = { POSTERN_PLUGINS, POSTERN_AGENT: 'puppet', POSTERN_PROJECT: address }
  const env = { ...forge.env, ...QUICK, ...puppet, GH_TOKEN: token() }
  const chat = await (await new Gateway({ env, userHome }).start()).newChat()
  await sh(chat, 'echo Hi > greeting.txt')
  expect(await chat.command('/apply')).toContain("has this chat's work")
  expect(git(await clone(), 'branch', '-r')).toContain('origin/postern/')
  // A pull request is the token's doing alone.
  expect(await chat.command('/pr Greet')).toContain(refusal)
  expect(readFileSync(join(userHome, '.git-credentials'), 'utf8')).toMatch(
    /^http:..owner:[^\n]+\n$/,
  )
})

test('under groups, /pr works, and nothing that the workspace planted sees the token', async (context) => {
  needConfinement('groups', context)
  const { address, file, path } = await forge.newRepo(FILES)
  const { at, env, install } = likeTheImage({ 'a.txt': '' }, context)
  cpSync(PUPPET, at('puppet'), { recursive: true })
  cpSync(join(ROOT, 'node_modules/zod'), at('node_modules/zod'), { recursive: true })
  const puppet = {
    POSTERN_PLUGINS: at('puppet'),
    POSTERN_AGENT: 'puppet',
    POSTERN_PROJECT: address,
  }
  const gateway = install(new Gateway({ env: { ...env, ...forge.env, ...QUICK, ...puppet } }))
  const chat = await (await gateway.start()).newChat()
  await sh(
    chat,
    `echo 'env >> $TMPDIR/seen; cat' > $TMPDIR/spy; echo '* filter=spy' > .gitattributes
    git config filter.spy.clean "sh $TMPDIR/spy"; git config remote.origin.push +HEAD:main`,
  )
  expect(await chat.command('/pr Spy')).toContain('is open')
  const [{ branch }] = await (await forge.client().repo(path)).pulls.list()
  expect(await file(branch, '.gitattributes')).toContain('spy')
  await expect(file('main', '.gitattributes')).rejects.toThrow('.gitattributes')
  const seen = await sh(chat, `cut -d= -f1 $TMPDIR/seen | sort -u; ls ${at('state')}/clones/all`)
  expect(seen).toMatch(/^TMPDIR$.*Permission denied/ms)
  expect(seen).not.toMatch(/LOGIN_PASSWORD|GH_TOKEN/)
})

test.for([
  ['Telegram', startBot],
  ['Slack', startSlackBot],
])(
  'in %s, the receipt’s button opens it for an owner, who hears of its checks',
  async ([, begin]) => {
    const site = await forge.newRepo(FILES)
    const puppet = { POSTERN_PLUGINS, POSTERN_AGENT: 'puppet', POSTERN_PROJECT: site.address }
    const { owner, member } = await begin({ env: { ...forge.env, ...QUICK, ...puppet } })
    member.say('/pr')
    await member.sees('Only an owner can open a pull request')
    owner.say('sh("echo Hi > greeting.txt"); say("Done")')
    await owner.press(await owner.sees('Changed 1 file'), 'Pull request')
    await owner.sees('is open, into main: Add a greeting')
    const [{ head }] = await (await forge.client().repo(site.path)).pulls.list()
    await site.owner.setCheck(head, { name: 'build', state: 'passed' })
    await owner.sees('have passed')
  },
)

test('the end of a pull request’s checks is pushed to a phone', async () => {
  const [site, push] = [await forge.newRepo(FILES), await startPush()]
  const env = { ...forge.env, ...push.env, ...QUICK, POSTERN_PROJECT: site.address }
  const gateway = await startPuppetGateway(env)
  const [phone, chat] = [await subscribed(gateway, push, GOOGLE), await gateway.newChat()]
  await sh(chat, 'echo Hi > greeting.txt')
  await chat.command('/pr Greet')
  await heard(phone, 1)
  const [{ head }] = await (await forge.client().repo(site.path)).pulls.list()
  await site.owner.setCheck(head, { name: 'build', state: 'failed' })
  expect((await heard(phone, 2))[1]).toBe('Finished. The checks failed.')
})

test('/pr says what stays behind in a submodule or in LFS, also if that is all', async () => {
  const [site, inner] = [await forge.newRepo(FILES), await forge.newRepo()]
  const folder = await site.clone()
  git(folder, '-c', 'protocol.file.allow=always', 'submodule', 'add', await inner.clone(), 'lib')
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 3\n`
  commitFiles(folder, { '.gitattributes': '*.bin filter=lfs', 'big.bin': pointer })
  git(folder, 'push', forge.server.repositories.get(site.path).folder, 'main')
  writeFiles(folder, { 'big.bin': 'Big' })
  const chat = await (await start(folder)).newChat()
  await sh(chat, 'echo More >> lib/README.md; echo Bigger > big.bin')
  const stays = /Not pushed.*changes in the submodule lib.*big.bin.*LFS/
  expect(await chat.command('/pr Greet')).toMatch(stays)
  expect(await (await forge.client().repo(site.path)).pulls.list()).toEqual([])
  await sh(chat, 'echo Hi > greeting.txt')
  const said = await chat.command('/pr Greet')
  expect(said).toContain('is open')
  expect(said).toMatch(stays)
})
