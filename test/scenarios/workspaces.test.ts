import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Gateway, scratch, startGateway, writeFiles } from '../support/gateway.ts'
import { git, repository } from '../support/git.ts'
import { chatOn, sh, startPuppetGateway } from '../support/puppet.ts'

test('a workspace is a clone on its own branch, with the uncommitted work and no more', async () => {
  const names = { 'ünï côde.txt': 'u', '-dash': 'd', 'new\nline': 'n', 'back\\slash': 'b' }
  const project = repository({
    '.gitignore': '*.log\n',
    kept: '1',
    edited: '1',
    gone: '1',
    ...names,
  })
  git(project, 'tag', '-a', 'v1', '-m', 'One')
  git(project, 'config', 'user.name', 'Project Owner')
  git(project, 'remote', 'add', 'origin', 'https://user:secret@example.com/x.git')
  writeFiles(project, { edited: '2', untracked: '3', 'ignored.log': '4', 'run.sh': 'echo ran' })
  writeFiles(project, { '.git/hooks/post-checkout': '#!/bin/sh\ntouch hooked' })
  for (const file of ['run.sh', '.git/hooks/post-checkout']) chmodSync(join(project, file), 0o755)
  rmSync(join(project, 'gone'))
  symlinkSync('kept', join(project, 'link'))
  const status = git(project, 'status', '--porcelain')
  const index = readFileSync(join(project, '.git/index'))

  const chat = await chatOn(project)
  expect(await sh(chat, 'git status --porcelain')).toBe(status)
  expect(await sh(chat, 'git branch --format="%(HEAD)%(refname:short)"; git tag')).toMatch(
    /^ main\n\*postern\/\w+\nv1\n$/,
  )
  expect(await sh(chat, './run.sh; readlink link; git config user.name; git fsck')).toBe(
    'ran\nkept\nProject Owner\n',
  )
  expect(await sh(chat, 'git remote; ls .git/hooks/* 2>/dev/null; find . -type f -links +1')).toBe(
    '',
  )
  expect(await chat.file('ignored.log')).toBeUndefined()
  for (const [name, content] of Object.entries(names)) expect(await chat.file(name)).toBe(content)

  await sh(chat, 'echo 9 >kept; git -c user.email=a@example.com commit -qam Mine')
  expect(readFileSync(join(project, '.git/index'))).toEqual(index)
  expect(git(project, 'status', '--porcelain')).toBe(status)
  expect(git(project, 'log', '--all', '--format=%s')).toBe('First\n')
})

test('with no project it is an empty repository, and a plain folder is copied whole', async () => {
  const empty = await (await startPuppetGateway()).newChat()
  expect(await sh(empty, 'git status -sb')).toMatch(/^## No commits yet on postern\/\w+\n$/)

  const project = scratch({ 'a/b.txt': 'b', '.hidden': 'h' })
  mkdirSync(join(project, 'empty'))
  execFileSync('mkfifo', [join(project, 'pipe')])
  expect(await sh(await chatOn(project), 'find . | LC_ALL=C sort')).toBe(
    '.\n./.hidden\n./a\n./a/b.txt\n./empty\n',
  )
})

test('shallow clones, repositories with no commit, worktrees and submodules come whole', async () => {
  const origin = repository({ 'a.txt': 'a', '.gitignore': '*.log' })
  git(origin, 'commit', '--allow-empty', '-m', 'Second')
  const [shallow, worktree] = [scratch(), join(scratch(), 'tree')]
  git(shallow, 'clone', '--depth=1', `file://${origin}`, '.')
  git(origin, 'worktree', 'add', worktree)
  const unborn = scratch({ 'a.txt': 'a' })
  git(unborn, 'init')
  const outer = repository({ '.gitignore': '*.log' })
  git(outer, '-c', 'protocol.file.allow=always', 'submodule', 'add', origin, 'inner')
  git(outer, 'commit', '-m', 'Add')
  writeFiles(outer, { 'inner/ignored.log': 'x' })

  const look = 'cat a.txt; git log --format=%s; git status -s'
  expect(await sh(await chatOn(shallow), look)).toBe('aSecond\n')
  expect(await sh(await chatOn(worktree), look)).toBe('aSecond\nFirst\n')
  expect(await sh(await chatOn(unborn), 'git status -s a.txt')).toBe('?? a.txt\n')
  expect(await sh(await chatOn(outer), 'ls inner; git status -s')).toBe('a.txt\n')
})

test('a state folder inside the project is never copied', async () => {
  const project = scratch({ 'a.txt': 'a', 'state/config.json': '{"token":"secret"}' })
  const chat = await chatOn(project, { POSTERN_HOME: join(project, 'state') })
  expect(await sh(chat, 'ls')).toBe('a.txt\n')
})

test('a project that is missing is named, and the message runs once it is there', async () => {
  const project = join(scratch(), 'later')
  const chat = await chatOn(project)
  await chat.send(`say(sh('cat a.txt'))`)
  const card = await chat.openCard('retry')
  expect(card.text).toMatch(/later cannot be read \(there is no such folder\)/)
  writeFiles(project, { 'a.txt': 'here' })
  await chat.answer(card, 'retry')
  await chat.turnEnd(1)
  expect(chat.text()).toBe('here')
})

test.for(['auto', 'none'])(
  'files are served byte for byte, and only from within (%s)',
  async (mode) => {
    const bytes = Buffer.from(Array.from({ length: 3_000_000 }, (_, index) => index % 251))
    const project = scratch({ 'big.bin': bytes, empty: '', 'dir/page.html': '<script>' })
    const gateway = await startPuppetGateway({ POSTERN_PROJECT: project, POSTERN_CONFINE: mode })
    const chat = await gateway.newChat()
    await sh(chat, 'ln -s /etc/passwd out; ln -s dir/page.html in; mkfifo pipe')
    const get = (path) => gateway.fetch(`/api/chats/${chat.id}/files/${path}`)

    expect(Buffer.from(await (await get('big.bin')).arrayBuffer()).equals(bytes)).toBe(true)
    expect(await chat.file('empty')).toBe('')
    expect(await chat.file('in')).toBe('<script>')
    expect((await get('dir/page.html')).headers.get('content-type')).toBe(
      'application/octet-stream',
    )
    for (const path of ['out', '..%2Fhome%2F.gitconfig', '%2Fetc%2Fpasswd', 'a%00b']) {
      expect([path, (await get(path)).status]).toEqual([path, 403])
    }
    for (const path of ['pipe', 'dir', 'missing', '']) {
      expect([path, (await get(path)).status]).toEqual([path, 404])
    }
  },
)

test('a confinement that was asked for and does not work stops the start', async () => {
  const bare = { PATH: scratch() }
  await expect(
    new Gateway({ env: { ...bare, POSTERN_CONFINE: 'bubblewrap' } }).start(),
  ).rejects.toThrow(/Confinement by bubblewrap does not work here: bwrap is not installed/)
  const gateway = await startGateway({ env: bare })
  await gateway.logged(/Chats are not confined/)
  expect(await (await gateway.newChat()).command('/status')).toMatch(
    /Confinement: none \(the agent/,
  )
})
