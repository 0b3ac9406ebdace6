// From a fresh clone to a turn, by each way that docs/deploy/README.md gives.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { ROOT, scratch } from '../support/gateway.ts'
import { git, repository } from '../support/git.ts'
import { openTerminal } from '../support/terminal.ts'
import { installedGateway, npm, pack } from './support.ts'

/** With what is not committed yet, and with nothing installed or built. */
function freshClone() {
  const clone = repository({ 'README.md': '' })
  const listed = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: ROOT })
  for (const file of String(listed).split('\0'))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(clone, file))
  git(clone, 'add', '-A')
  git(clone, 'commit', '-qm', 'All of it')
  return clone
}

/** Returns the folder that holds the command. */
async function installGlobally(...args) {
  const prefix = scratch()
  await npm(prefix, ['install', '--global', ...args], { npm_config_prefix: prefix })
  return join(prefix, 'bin')
}

async function expectAllToWork(bin) {
  const gateway = await installedGateway(bin, { env: { POSTERN_TRUST: 'edits' } }).start()
  const chat = await gateway.newChat()
  expect(await chat.ask('write a.txt packed')).toMatchObject({ outcome: 'done' })
  expect((await chat.receipt(1)).files).toMatchObject([{ path: 'a.txt', change: 'added' }])

  // It takes tree-sitter to see that both halves only read, and Cedar to allow them.
  expect((await chat.ask('run ls && cat a.txt')).text).toContain('packed')
  expect(chat.cards()).toEqual([])
  expect(await chat.askAndAllow('run ls && rm a.txt')).toMatchObject({ outcome: 'done' })
  expect(await chat.file('a.txt')).toBeUndefined()

  const terminal = await openTerminal(gateway, chat.id)
  await terminal.run('test -t 0 && echo pty-$((1+1))', /pty-2/)

  const page = await (await gateway.fetch(`/chats/${chat.id}`)).text()
  const scripts = page.match(/\/_app\/[\w./-]+\.js/g)
  expect(scripts.length).toBeGreaterThan(1)
  for (const script of scripts)
    expect((await gateway.fetch(script)).headers.get('content-type')).toContain('javascript')

  expect(await (await gateway.fetch('/metrics')).text()).toContain('{outcome="done"} 3')
}

test('a bare `npm pack` in a fresh clone gives a tarball that works without the clone', async () => {
  const clone = freshClone()
  const tarball = await pack(clone, scratch())
  expect(git(clone, 'status', '--porcelain')).toBe('')
  rmSync(clone, { recursive: true })
  const bin = await installGlobally(tarball)
  const dependencies = readdirSync(join(bin, '../lib/node_modules/postern/node_modules'))
  expect(dependencies).toEqual(['node-addon-api', 'node-pty'])
  await expectAllToWork(bin)
})

test('an install from a git address works', async () => {
  const address = `git+${pathToFileURL(freshClone()).href}`
  await expectAllToWork(await installGlobally('--install-links', address))
})

test('a tarball that was packed with scripts turned off says what it lacks', async () => {
  const bin = await installGlobally(await pack(freshClone(), scratch(), '--ignore-scripts'))
  expect(spawnSync(join(bin, 'postern'), ['--version'], { encoding: 'utf8' })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^postern: This copy has not been built/),
  })
})
