import { existsSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { RealPaths } from '../../gateway/guard/real-paths.ts'
import { decide, loadRules, TooMuch } from '../../policy/index.ts'
import { USER_RULES } from './commands.ts'
import { decider, project, seed, situation, workspaceOf } from './support.ts'

const ODD = `it's "$(touch made)" \`touch made\`\\n *\n`
const { gate, folder, home, workspace, files, remove } = workspaceOf(
  { 'a/b/file': '', 'a/.hidden': '', [`a/${ODD}`]: '', '../outside/notes': '' },
  {
    deep: 'a/b',
    'a/up': '..',
    twice: 'deep',
    tofile: 'twice/file',
    toodd: `a/${ODD}`,
    out: '../outside',
    absolute: '/dev/null',
    dangling: '../outside/new/file',
    chained: 'dangling',
    loop: 'loop',
    winding: 'new/../winding',
  },
)
afterAll(remove)

function another(...args) {
  const made = workspaceOf(...args)
  onTestFinished(made.remove)
  return made
}

test.each([
  ['.', 'work', 'folder'],
  ['a//b/./file', 'work/a/b/file', 'file'],
  ['a/b/', 'work/a/b', 'folder'],
  ['new/er', 'work/new/er', 'missing'],
  ['a/b/file/below', 'work/a/b/file/below', 'missing'],
  ['tofile', 'work/a/b/file', 'file'],
  ['twice/new', 'work/a/b/new', 'missing'],
  ['toodd', `work/a/${ODD}`, 'file'],
  ['out/notes', 'outside/notes', 'file'],
  ['dangling', 'outside/new/file', 'missing'],
  ['chained', 'outside/new/file', 'missing'],
  ['chained/below', 'outside/new/file/below', 'missing'],
  ['loop', 'work/loop', 'missing'],
  ['../outside', 'outside', 'folder'],
  ['deep/..', 'work/a', 'folder'],
  ['out/../new', 'new', 'missing'],
  ['new/../out/notes', 'outside/notes', 'file'],
  ['new/../deep/../../out/notes', 'outside/notes', 'file'],
  ['new/../out/../new/../work/out', 'outside', 'folder'],
])('%j leads to %j', async (given, path, kind) => {
  expect(await files.resolve([`${folder}/${given}`])).toEqual([{ path: `${gate}/${path}`, kind }])
})

test('a link that leads to itself through a missing folder is given up on', async () => {
  await expect(files.resolve([`${folder}/winding`])).rejects.toThrow(TooMuch)
})

test('answers each path in its order, from the root or from home', async () => {
  const reals = await files.resolve(['/', '~/a', `${folder}/absolute`, '/../..', '~/a', '~'])
  const expected = ['/', `${home}/a`, '/dev/null', '/', `${home}/a`, home]
  expect(reals.map(({ path }) => path)).toEqual(expected)
})

test('agrees with the system on every path that exists', async () => {
  const name = fc.constantFrom('a', 'b', '..', '.', 'up', 'deep', 'twice', 'out', 'work', 'tofile')
  const walks = await fc.sample(fc.array(name, { maxLength: 6 }), { seed, numRuns: 20_000 })
  const paths = walks.map((names) => [folder, ...names].join('/')).filter(existsSync)
  expect(new Set(paths).size).toBeGreaterThan(100)
  const reals = await files.resolve(paths)
  expect(reals.map(({ path }) => path)).toEqual(paths.map((path) => realpathSync.native(path)))
})

test('a workspace that is reached through a link is still the workspace', async () => {
  symlinkSync(gate, `${gate}/alias`)
  const aliased = `${gate}/alias/work`
  const paths = new RealPaths({ folder: aliased, spawn: (program) => workspace.spawn(program) })
  onTestFinished(() => paths.close())
  const { effects } = await decider('', paths)
  expect(await effects(['write tofile', `write ${folder}/a`, 'write out/a'])).toBe(
    'allow allow ask',
  )
})

test('names stay text', async () => {
  expect(await files.expand(folder, ['a/it\'s "$(', ''])).toEqual([`a/${ODD}`])
  expect(await files.list(folder, ['printf', '%s\\0', ODD])).toEqual({ code: 0, entries: [ODD] })
  expect(existsSync(`${folder}/made`)).toBe(false)
})

test('a glob matches as in a shell, dangling links included', async () => {
  expect(await files.expand(folder, ['d', ''])).toEqual(['dangling', 'deep'])
  expect(await files.expand(`${folder}/a`, ['', 'hidden'])).toEqual([])
  expect(await files.expand(`${folder}/a`, ['.h', ''])).toEqual(['.hidden'])
  expect(await files.expand(`${folder}/none`, ['', ''])).toEqual([])
})

test('a link that changes is followed anew', async () => {
  const made = another({ '.env': '' })
  const { effect } = await decider('', made.files)
  expect(await effect('read notes')).toBe('allow')
  symlinkSync('.env', `${made.folder}/notes`)
  expect(await effect('read notes')).toBe('ask')
})

test('a name that is not UTF-8 asks, even under auto', async () => {
  const made = another({ '.env': '' })
  symlinkSync('.env', Buffer.from(`${made.folder}/caf\xe9`, 'latin1'))
  symlinkSync(Buffer.from('\xe9', 'latin1'), `${made.folder}/odd`)
  const { decision } = await decider('', made.files)
  for (const call of ['cat caf*', 'grep -R a --include=caf*', 'read odd', 'write odd']) {
    expect(await decision(call, { trust: 'auto' }), call).toMatchObject({ effect: 'ask' })
  }
})

test('goes on after its shell has been killed or closed, or has said too much', async () => {
  const { files: own } = another()
  const expectAnswer = async () =>
    expect(await own.resolve(['/'])).toEqual([{ path: '/', kind: 'folder' }])
  const { entries } = await own.list('/', ['sh', '-c', 'printf $PPID'])
  process.kill(Number(entries[0]), 'SIGKILL')
  await expectAnswer()
  await own.close()
  await expectAnswer()
  await expect(own.list('/', ['sh', '-c', 'seq 200001 | tr "\\n" "\\0"'])).rejects.toThrow(TooMuch)
  await expectAnswer()
})

test('a search passes over what git ignores, and asks about a secret that it does not', async () => {
  const made = project()
  onTestFinished(made.remove)
  const act = { capability: 'read', paths: ['.'], search: true }
  const search = async () => decide(await loadRules(''), act, situation(), made.files, [])
  expect(await search()).toMatchObject({ effect: 'allow' })
  writeFileSync(`${made.folder}/docs/site.key`, '')
  expect(await search()).toMatchObject({ effect: 'ask', rule: 'secrets' })
})

test('deleting or moving a folder is a write to all that is in it', async () => {
  const made = project()
  onTestFinished(made.remove)
  const { effects } = await decider(USER_RULES, made.files)
  expect(await effects(['write docs', 'write certs', 'write private'])).toBe('allow ask deny')
  expect(await (await decider('', made.files)).effect('write .')).toBe('ask')
})
