import { expect, test } from 'vitest'
import { repository } from '../support/git.ts'
import { workspaceOf } from './support.ts'

const TEN = '1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n'

test('a turn is listed, shown, undone and brought back', async () => {
  const files = { 'a.txt': 'one\n', 'old/ten': TEN, gone: 'x\n', key: 'k', run: 'r' }
  const ws = await workspaceOf(repository(files))
  const began = ws.files()
  const turn = await ws.turn(`echo two >>a.txt; mv old new; echo 11 >>new/ten; rm gone
    chmod 600 key; rm run; ln -s key run; printf 'a\\0b' >binary`)
  const ended = ws.files()
  expect(await ws.take()).toBe(turn.to)
  expect(await ws.changes(turn)).toEqual([
    { path: 'a.txt', change: 'changed', added: 1, removed: 0 },
    { path: 'binary', change: 'added', added: 0, removed: 0 },
    { path: 'gone', change: 'deleted', added: 0, removed: 1 },
    { path: 'key', change: 'changed', added: 0, removed: 0 },
    { path: 'new/ten', change: 'renamed', from: 'old/ten', added: 1, removed: 0 },
    { path: 'run', change: 'changed', added: 1, removed: 1 },
  ])
  const { diffs, cut } = await ws.diffs(turn)
  expect(cut).toBe(false)
  expect(Object.fromEntries(diffs.map(({ path, patch }) => [path, patch]))).toEqual({
    'a.txt': '@@ -1 +1,2 @@\n one\n+two',
    binary: '',
    gone: '@@ -1 +0,0 @@\n-x',
    key: '',
    'new/ten': '@@ -8,3 +8,4 @@\n 8\n 9\n 10\n+11',
    run: expect.stringMatching(/^@@.*\n-r\n[^]*\n\+key\n/),
  })

  const undo = await ws.revert(turn)
  expect(undo).toMatchObject({ before: turn.to, after: turn.from, kept: [] })
  expect(ws.files()).toEqual(began)
  await ws.redo(undo)
  expect(ws.files()).toEqual(ended)
})

test('steps are taken back in order, and `only` picks files, a rename whole', async () => {
  const ws = await workspaceOf(repository({ a: 'a\n', 'in/ten': TEN }))
  const began = ws.files()
  const first = await ws.turn('echo b >>a; mv in out; mkdir -p x/y; echo z >x/y/z')
  const second = await ws.turn('echo c >>a')
  await ws.revert({ ...first, only: ['out/ten'] })
  expect(Object.keys(ws.files())).toEqual(['a', 'in', 'in/ten', 'x', 'x/y', 'x/y/z'])
  expect((await ws.revert(second, first)).kept).toEqual([])
  expect(ws.files()).toEqual(began)
})

test('edits by hand are merged, in a renamed file too', async () => {
  const ws = await workspaceOf(repository({ a: `a\n${TEN}`, old: TEN.repeat(3), other: '' }))
  const turn = await ws.turn('echo agent >>a; mv old new')
  await ws.sh('sed -i 1s/.*/hand/ a new; chmod 600 a; echo hand >other; echo hand >mine')
  const edited = ws.files()
  const undo = await ws.revert(turn)
  expect(undo.kept).toEqual([])
  expect(ws.files()).toEqual({
    a: `100600 hand\n${TEN}`,
    old: `100644 hand${TEN.repeat(3).slice(1)}`,
    other: '100644 hand\n',
    mine: '100644 hand\n',
  })
  await ws.redo(undo)
  expect(ws.files()).toEqual(edited)
})

test.for([
  ['the same line', 'echo agent >a', 'echo hand >a', 'a'],
  ['a binary file', String.raw`printf '\0agent' >>ten`, 'sed -i 1d ten', 'ten'],
  ['a file that the turn made', 'mkdir d; echo agent >d/new', 'echo hand >>d/new', 'd/new'],
  ['a file that the turn deleted', 'rm a', 'echo hand >a', 'a'],
  ['a deletion', 'echo agent >a', 'rm a', 'a'],
  ['the old name of a renamed file', 'mv ten moved', 'echo hand >ten', 'moved'],
  ['a link where a folder was', 'rm -r in', 'ln -s .. in', 'in/b'],
  ['a pipe where a file was', 'rm a; mkfifo a', 'true', 'a'],
])('what cannot be merged is kept: %s', async ([, agent, hand, kept]) => {
  const ws = await workspaceOf(repository({ a: 'a\n', ten: TEN, 'in/b': 'b' }))
  const turn = await ws.turn(agent)
  await ws.sh(hand)
  const edited = ws.files()
  expect((await ws.revert(turn)).kept).toEqual([kept])
  expect(ws.files()).toEqual(edited)
})

test('a long diff is cut at a line, and a wrong id is refused', async () => {
  const ws = await workspaceOf()
  const turn = await ws.turn('echo é >a; seq 200000 >b; echo c >c')
  const { diffs, cut } = await ws.diffs(turn, 50)
  expect(cut).toBe(true)
  expect(diffs).toEqual([
    { path: 'a', patch: '@@ -0,0 +1 @@\n+é' },
    { path: 'b', patch: '@@ -0,0 +1,200000 @@\n+1\n+2\n+3\n+4' },
  ])
  await expect(ws.changes({ ...turn, from: '--output=x' })).rejects.toThrow('not the id')
  await expect(ws.revert({ ...turn, from: 'a'.repeat(40) })).rejects.toThrow('no longer kept')
  expect(await ws.take()).toBe(turn.to)
})

test('an edit that keeps the size and the time is seen, and calls do not collide', async () => {
  const ws = await workspaceOf(repository({ a: 'one', '.gitignore': 'time' }))
  const turn = await ws.turn('touch -r a time; printf two >a; touch -r time a')
  const [changes, ...ids] = await Promise.all([ws.changes(turn), ws.take(), ws.take()])
  expect(changes).toMatchObject([{ path: 'a' }])
  expect(ids).toEqual([turn.to, turn.to])
})

test('a diff may hold the characters that some readers take for a line’s end', async () => {
  const ws = await workspaceOf()
  const turn = await ws.turn(String.raw`printf 'a\342\200\250b\342\200\251c\n' >odd`)
  expect((await ws.diffs(turn, 1000)).diffs[0].patch).toContain('+a\u2028b\u2029c')
})
