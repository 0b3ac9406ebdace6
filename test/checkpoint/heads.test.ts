// Where an undo leaves the branch of a chat's copy.
import { expect, test } from 'vitest'
import { repository } from '../support/git.ts'
import { workspaceOf } from './support.ts'

const COMMIT = 'git add -A; git -c user.name=Test -c user.email=test@example.com commit -qm Work'
const STATE = 'git status --short --branch; git log --format=%H 2>/dev/null || true'

test.for([
  ['commits', `echo b >a; ${COMMIT}; echo c >a; ${COMMIT}`],
  ['amends', `echo b >a; ${COMMIT} --amend`],
  ['commits on a new branch', `git checkout -qb side; echo b >a; ${COMMIT}`],
  ['leaves its branch', `git checkout -q --detach; echo b >a; ${COMMIT}`],
  ['makes the first commit', `echo b >a; ${COMMIT}`, 'with no project'],
])('a turn that %s is undone and redone', async ([, script, isEmpty]) => {
  const ws = await workspaceOf(isEmpty ? undefined : repository({ a: 'a\n' }))
  const before = await ws.sh(STATE)
  const turn = await ws.turn(script)
  const after = await ws.sh(STATE)
  const undone = await ws.revert(turn)
  expect(undone.heads).toEqual({ moved: true, stayed: false })
  expect(await ws.sh(STATE)).toBe(before)
  await ws.redo(undone)
  expect(await ws.sh(STATE)).toBe(after)
})

test('a commit made by hand since keeps the branch where it is', async () => {
  const ws = await workspaceOf(repository({ a: 'a\n' }))
  const turn = await ws.turn(`echo b >a; ${COMMIT}`)
  const head = await ws.sh(`echo mine >own; ${COMMIT}; git rev-parse HEAD`)
  expect((await ws.revert(turn)).heads).toEqual({ moved: false, stayed: true })
  expect([await ws.sh('git rev-parse HEAD'), ws.read('a')]).toEqual([head, 'a\n'])
})
