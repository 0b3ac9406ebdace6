import { expect, test } from 'vitest'
import { LIMITS } from '../../gateway/checkpoint/checkpoints.ts'
import { git, repository } from '../support/git.ts'
import { workspaceOf } from './support.ts'

const listed = async (ws, turn) =>
  (await ws.changes(turn)).map(({ change, path }) => `${change} ${path}`)

async function withSecrets(options) {
  const ws = await workspaceOf(repository({ '.gitignore': '.env\nout/\n', a: 'a\n' }), options)
  await ws.sh('echo secret >.env; mkdir out; echo built >out/x')
  return ws
}

test('ignored files are no part of the state', async () => {
  const ws = await withSecrets()
  const turn = await ws.turn('echo more >>.env; rm -r out')
  expect(turn.to).toBe(turn.from)
  // The rule is for folders.
  await ws.turn('mkdir out')
  expect(await listed(ws, await ws.turn('rmdir out; echo file >out'))).toEqual(['added out'])
})

test('a turn cannot hide its changes by ignoring them', async () => {
  const ws = await withSecrets()
  const began = ws.files()
  const turn = await ws.turn(`printf 'a\\nnew\\n.gitignore\\n' >>.gitignore; echo b >>a; echo 1 >new
    mkdir d; echo '*' >d/.gitignore; echo 2 >d/f; echo own >>.git/info/exclude; echo 3 >own`)
  const ended = ws.files()
  expect(await listed(ws, turn)).toEqual([
    'changed .gitignore',
    'changed a',
    'added d/.gitignore',
    'added d/f',
    'added new',
    'added own',
  ])
  expect(await ws.take()).toBe(turn.to)
  const undo = await ws.revert(turn)
  expect(ws.files()).toEqual(began)
  expect((await ws.redo(undo)).after).toBe(turn.to)
  expect(ws.files()).toEqual(ended)
})

test('packages, and a great many files, are ignored from the turn that says so', async () => {
  const ws = await withSecrets({ limits: { ...LIMITS, hiddenFiles: 3 } })
  for (const [folder, files] of [
    ['node_modules', '1'],
    ['data', '1 2 3 4'],
  ]) {
    const script = `echo ${folder} >>.gitignore; mkdir ${folder}; cd ${folder}; touch ${files}`
    expect(await listed(ws, await ws.turn(script))).toEqual(['changed .gitignore'])
  }
})

test('files that a turn stops ignoring are not shown as its work, nor deleted with it', async () => {
  const ws = await withSecrets()
  const began = ws.files()
  const turn = await ws.turn('rm .gitignore')
  expect(await listed(ws, turn)).toEqual(['deleted .gitignore'])
  expect(JSON.stringify(await ws.diffs(turn))).not.toContain('secret')
  const undo = await ws.revert(turn)
  expect(ws.files()).toEqual(began)
  expect(undo.after).toBe(turn.from)

  await ws.revert(turn, { from: undo.before, to: undo.after })
  expect(Object.keys(ws.files())).toEqual(['.env', 'a', 'out', 'out/x'])
  expect(await listed(ws, await ws.turn('echo 2 >out/x'))).toEqual(['changed out/x'])
})

test('ignored files that move with their folder outlive the undo', async () => {
  const files = { '.gitignore': '/app/key\n', 'app/.gitignore': '.env\n', 'app/a': 'a' }
  const ws = await workspaceOf(repository(files))
  await ws.sh('echo secret >app/.env; echo key >app/key')
  await ws.revert(await ws.turn('mv app web'))
  expect([ws.read('app/a'), ws.read('web/.env'), ws.read('web/key')]).toEqual([
    'a',
    'secret\n',
    'key\n',
  ])
})

test('an ignored file is never overwritten, nor removed with its folder', async () => {
  const ws = await withSecrets()
  const turn = await ws.turn('rm a; mkdir d; touch d/f')
  await ws.turn('echo a >>.gitignore')
  await ws.sh('echo mine >a; echo mine >d/.env')
  expect((await ws.revert(turn)).kept).toEqual(['a'])
  expect([ws.read('a'), ws.read('d/.env')]).toEqual(['mine\n', 'mine\n'])
  expect(ws.files()).not.toHaveProperty('d/f')
})

test('what git tracks is covered, even where a rule matches it', async () => {
  const project = repository({ '.gitignore': 'out/\n', 'out/kept': 'kept' })
  git(project, 'add', '-f', 'out/kept')
  git(project, 'commit', '-m', 'Second')
  const ws = await workspaceOf(project)
  expect(await listed(ws, await ws.turn('rm -r out'))).toEqual(['deleted out/kept'])
  expect(await listed(ws, await ws.turn('mkdir out; touch out/kept out/other'))).toEqual([
    'added out/kept',
  ])
})

test.for([
  ['seq 300000 >big', 'big is larger than 1 MB'],
  ['mkdir big; cd big; touch $(seq 20)', 'more than 20 files'],
  ['mkdir big; for n in 1 2 3 4; do seq 100000 >big/$n; done', 'more than 0.002 GB'],
])('past a limit it is refused, until the files are ignored: %s', async ([script, cause]) => {
  const ws = await withSecrets({ limits: { ...LIMITS, files: 20, bytes: 2e6, fileBytes: 1e6 } })
  const from = await ws.take()
  await ws.sh(script)
  await expect(ws.take()).rejects.toMatchObject({
    code: 'too_large',
    message: expect.stringContaining(cause),
  })
  await ws.sh('echo big >>.gitignore')
  expect(await listed(ws, { from, to: await ws.take() })).toEqual(['changed .gitignore'])
})
