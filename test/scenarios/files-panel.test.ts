import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { findProgram } from '../../gateway/workspace/programs.ts'
import { needConfinement } from '../support/confinement.ts'
import { startFiles } from '../support/files.ts'
import { scratch, writeFiles } from '../support/gateway.ts'
import { repository } from '../support/git.ts'
import { need } from '../support/shared.ts'

const names = ({ entries }) => entries.map(({ name }) => name)
const textOf = ({ content }) => Buffer.from(content, 'base64').toString()
const read = (...path) => readFileSync(join(...path), 'utf8')

describe.for(['none', 'bubblewrap'])('confined by %s', (mode) => {
  function start(context, env, config) {
    needConfinement(mode, context)
    return startFiles({ POSTERN_CONFINE: mode, ...env }, config)
  }

  test('any name can be made, listed, opened, renamed and deleted', async (context) => {
    const files = await start(context)
    for (const name of ['-rf', 'new\nline\n', '*', '$(id) "a"', '..a', 'ünï\\%20#?']) {
      const path = `${name}/${name}`
      expect(await files.write(path, name)).toMatchObject({ status: 200 })
      expect(await files.list(name)).toMatchObject({ entries: [{ name }], total: 1 })
      const opened = await files.open(path)
      expect(textOf(opened)).toBe(name)
      expect((await files.write(path, 'new', { version: opened.version })).status).toBe(200)
      expect((await files.write(path, 'other')).status).toBe(409)
      expect((await files.move(path, name)).status).toBe(409)
      expect((await files.move(name, `${path}/x`)).status).toBe(400)
      expect((await files.move(path, `${name}2`)).status).toBe(200)
      expect(read(files.folder, `${name}2`)).toBe('new')
      for (const each of [name, `${name}2`]) await files.remove(each)
      expect(names(await files.list(''))).toEqual(['.git'])
    }
  })

  test('a save keeps mode and links, and refuses a file that has changed', async (context) => {
    const files = await start(context)
    writeFiles(files.folder, { 'run.sh': 'one' })
    chmodSync(join(files.folder, 'run.sh'), 0o751)
    symlinkSync('run.sh', join(files.folder, 'link'))
    const { version } = await files.open('link')
    const saved = await files.write('link', 'two', { version })
    expect(saved.version).toBe((await files.open('run.sh')).version)
    expect(lstatSync(join(files.folder, 'run.sh')).mode & 0o777).toBe(0o751)
    expect((await files.write('run.sh', 'three', { version })).status).toBe(409)
    expect((await files.write('run.sh', 'cut', { version: saved.version, bytes: 9 })).status).toBe(
      400,
    )
    expect(read(files.folder, 'run.sh')).toBe('two')
    expect(readdirSync(files.folder)).toEqual(['.git', 'link', 'run.sh'])
    expect((await files.gateway.json('/api/chats')).chats[0].unapplied).toBe(true)
  })

  test('a change during a slow save wins, and a cut upload leaves nothing', async (context) => {
    const { gateway, folder, ...files } = await start(context)
    const { version } = await files.write('a', 'one')
    const headers = {
      authorization: `Bearer ${gateway.token}`,
      'content-type': 'application/octet-stream',
    }
    async function begin(query) {
      const put = request(gateway.url + files.url('file', { bytes: 2, ...query }), {
        method: 'PUT',
        headers,
      })
      put.on('error', () => {}).write('x')
      await expect.poll(() => readdirSync(folder).length).toBe(3)
      return put
    }
    const slow = await begin({ path: 'a', version })
    writeFiles(folder, { a: 'the agent’s' })
    const response = await new Promise((resolve) => slow.end('y').on('response', resolve))
    expect([response.statusCode, read(folder, 'a')]).toEqual([409, 'the agent’s'])
    ;(await begin({ path: 'b' })).destroy()
    await expect.poll(() => readdirSync(folder)).toEqual(['.git', 'a'])
    expect((await files.write('big', '', { bytes: 1e9 })).status).toBe(413)
    expect((await files.write('big', 'x'.repeat(20e6))).status).toBe(200)
    expect((await files.write('big', 'x'.repeat(5e6))).status).toBe(409)
  })

  test('no path or link leads out', async (context) => {
    const files = await start(context)
    const outside = scratch({ secret: 'kept' })
    symlinkSync(outside, join(files.folder, 'out'))
    symlinkSync(join(outside, 'new'), join(files.folder, 'dangling'))
    const { version } = await files.write('mine', 'kept')
    for (const path of ['../home', 'a/../../home', join(outside, 'secret'), 'out/secret', 'a\0']) {
      const answers = [
        await files.open(path),
        await files.list(path),
        await files.committed(path),
        await files.write(path, 'x', { version }),
        await files.write(`${path}2`, 'x'),
        await files.makeFolder(`${path}2/deep`),
        await files.move(path, 'taken'),
        await files.move('mine', `${path}2`),
        await files.remove(path),
        await files.gateway.fetch(files.url('file/bytes', { path })),
      ]
      for (const { status } of answers) expect([403, 404, 409], path).toContain(status)
    }
    expect((await files.write('dangling', 'x')).status).toBe(409)
    for (const top of ['', '.', files.folder]) expect((await files.remove(top)).status).toBe(400)
    expect((await files.remove('out/')).status).toBe(200)
    expect([readdirSync(outside), read(outside, 'secret')]).toEqual([['secret'], 'kept'])
    expect((await files.open(join(files.folder, 'mine'))).path).toBe('mine')
  })

  test('a FIFO, 1 GB and a name that is not UTF-8 are answered', async (context) => {
    const files = await start(context)
    execFileSync('mkfifo', [join(files.folder, 'pipe')])
    expect((await files.open('pipe')).error).toMatch(/a pipe/)
    expect((await files.write('pipe', 'x', { version: '0'.repeat(64) })).status).toBe(409)
    writeFiles(files.folder, { huge: '' })
    truncateSync(join(files.folder, 'huge'), 1e9)
    expect(await files.open('huge')).toEqual({
      status: 200,
      path: 'huge',
      isFolder: false,
      bytes: 1e9,
    })
    writeFileSync(Buffer.concat([Buffer.from(`${files.folder}/`), Buffer.of(0xe9)]), '')
    expect((await files.open('\uFFFD')).error).toMatch(/not UTF-8/)
  })

  test('search takes patterns, and keeps to what git does not ignore', async (context) => {
    need(findProgram('rg'), 'ripgrep is not installed', context)
    const files = await start(context)
    writeFiles(files.folder, {
      '.gitignore': 'built',
      'built/a.ts': '-needle',
      'src/a.ts': 'one\r\n-Needle\r\n',
      'src/deep/b.js': '-needle',
      'new\nline': '-needle',
      binary: `late\n${'x\n'.repeat(100_000)}\0`,
      many: 'late hay\n'.repeat(600),
    })
    symlinkSync(scratch({ secret: '-needle' }), join(files.folder, 'out'))
    execFileSync('mkfifo', [join(files.folder, 'pipe')])
    const paths = async (query) =>
      (await files.search({ text: '-needle', ...query }))
        .map(({ path }) => path)
        .sort((a, b) => a.localeCompare(b))
    expect(await paths()).toEqual(['new\nline', 'src/a.ts', 'src/deep/b.js'])
    expect(await paths({ include: 'src', exclude: 'deep/' })).toEqual(['src/a.ts'])
    expect(await paths({ include: '*.{js,ts}', matchCase: true })).toEqual(['src/deep/b.js'])
    expect(await paths({ include: 'nothing' })).toEqual([])
    expect(await files.search({ text: 'N.*e$', regex: true, matchCase: true })).toEqual([
      { path: 'src/a.ts', line: 2, text: '-Needle' },
    ])
    expect((await files.search({ text: '(', regex: true }))[0].error).toMatch(/unclosed group/)
    const many = await files.search({ text: 'late' })
    expect([many.length, many.pop()]).toEqual([501, { more: true }])
    for (const { path } of many) expect(['binary', 'many']).toContain(path)
  })

  test('reading HEAD runs nothing that was planted', async (context) => {
    const files = await start(context, { POSTERN_PROJECT: repository({ 'src/a': 'old' }) })
    const planted =
      '[core]\nfsmonitor = touch ran\n[diff "x"]\ntextconv = touch ran\n[filter "x"]\nsmudge = touch ran'
    writeFiles(files.folder, {
      'src/a': 'new',
      b: '',
      '.gitattributes': '* diff=x filter=x',
      '.git/config': planted,
    })
    expect([textOf(await files.committed('src/a')), textOf(await files.committed('b'))]).toEqual([
      'old',
      '',
    ])
    expect(existsSync(join(files.folder, 'ran'))).toBe(false)
  })

  test('a granted folder opens, but never the state or a workspace', async (context) => {
    const [notes, base, links] = [scratch({ 'a.md': 'a' }), scratch(), scratch()]
    const [state, direct] = [join(base, 'state'), repository({ 'src/a': '' })]
    mkdirSync(state)
    symlinkSync(state, join(links, 'state'))
    const refused = [
      state,
      base,
      join(state, 'workspaces'),
      join(links, 'state'),
      direct,
      join(direct, 'src'),
    ]
    const files = await start(
      context,
      { POSTERN_HOME: state },
      {
        files: { folders: [`${notes}/`, ...refused, links] },
        projects: { own: { source: direct } },
      },
    )
    const inProject = await (await files.gateway.newChat()).goTo('/project own direct')
    await inProject.file('src/a')
    expect((await files.list('')).granted).toContain(notes)
    const { version, path } = await files.open(`${notes}//a.md`)
    expect((await files.write(path, 'b', { version })).status).toBe(200)
    expect(read(notes, 'a.md')).toBe('b')
    expect((await files.move(path, 'a.md')).status).toBe(400)
    expect((await files.remove(notes)).status).toBe(400)
    expect((await files.list(`${notes}-other`)).status).toBe(403)
    for (const folder of refused)
      expect((await files.list(folder)).error).toMatch(/cannot be granted/)
    symlinkSync(state, join(notes, 'link'))
    expect([403, 404]).toContain((await files.open(`${notes}/link/config.json`)).status)
    expect((await files.gateway.json('/api/status')).problems.join()).toMatch(/cannot be granted/)
  })
})

test('a path that ends in a slash is a folder to move into, and .git stays', async () => {
  const files = await startFiles()
  await files.write('a', 'one')
  expect(await files.move('a', 'docs/')).toEqual({ status: 200, path: 'docs/a' })
  for (const answer of [await files.remove('.git'), await files.move('./.git/', 'old')])
    expect(answer).toEqual({ status: 403, error: expect.stringContaining('history') })
  expect(names(await files.list(''))).toEqual(['.git', 'docs'])
})

test('what the folders above a workspace ignore is still searched', async (context) => {
  need(findProgram('rg'), 'ripgrep is not installed', context)
  const files = await startFiles({
    POSTERN_CONFINE: 'none',
    POSTERN_HOME: join(scratch({ '.gitignore': '*' }), 'state'),
    POSTERN_PROJECT: scratch({ a: 'needle' }),
  })
  expect(await files.search({ text: 'needle' })).toEqual([{ path: 'a', line: 1, text: 'needle' }])
})

test('of 100,000 entries the first are listed, and all are counted', async () => {
  const files = await startFiles()
  await files.makeFolder('many/zz')
  execFileSync('sh', ['-c', 'seq 99999 | xargs touch'], { cwd: join(files.folder, 'many') })
  const { entries, total } = await files.list('many')
  expect([entries.length, total, entries[0].name]).toEqual([2000, 100_000, 'zz'])
})
