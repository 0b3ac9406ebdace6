import { setTimeout as sleep } from 'node:timers/promises'
import { test } from 'vitest'
import { workspaceOf } from '../checkpoint/support.ts'
import { needConfinement } from '../support/confinement.ts'
import { repository } from '../support/git.ts'
import { measure, timed } from './measure.ts'

function projectOf(count) {
  const lines = (index) =>
    Array.from({ length: 50 }, (_, line) => `let n${line} = ${index * line}\n`)
  const file = (index) => [`src/${index % 20}/${index % 2000}/${index}.ts`, lines(index).join('')]
  const files = Array.from({ length: count }, (_, index) => file(index))
  return repository({ ...Object.fromEntries(files), '.gitignore': 'node_modules\n*.log\n' })
}

const edits = (run) =>
  `for n in 1 2 3 4; do echo ${run} >>src/$n/$n/$n.ts; done; echo >src/new-${run}.ts`

test.for([100, 20_000])('checkpoints under bubblewrap, %i files', async (files, context) => {
  needConfinement('bubblewrap', context)
  const project = projectOf(files)
  const size = `${files.toLocaleString('en')} files`
  const [goal, few] = [
    { unit: 'ms', goal: '300' },
    { unit: 'ms', runs: 3 },
  ]
  let ws, turn
  await measure(`A workspace's first checkpoint, ${size}`, few, async () => {
    ws = await workspaceOf(project, { confined: true })
    // As an agent's start would, so that the copy's last files are not still too new to trust.
    await sleep(100)
    return timed(ws.take)
  })
  await measure(`A checkpoint with no change, ${size}`, goal, () => timed(ws.take))
  await measure(`A checkpoint with five files changed or new, ${size}`, goal, async (run) => {
    turn = { from: await ws.take() }
    await ws.sh(edits(run))
    return timed(async () => (turn.to = await ws.take()))
  })
  const cold = await workspaceOf(project, { confined: true, stayMs: 0 })
  await cold.take()
  await measure(`The same if the keeper has to start first, ${size}`, goal, async (run) => {
    await cold.sh(edits(run))
    return timed(cold.take)
  })
  await measure(`Listing those changes, ${size}`, few, () => timed(() => ws.changes(turn)))
  await measure(`Undoing them, ${size}`, few, async () => {
    let undo
    const ms = await timed(async () => (undo = await ws.revert(turn)))
    await ws.redo(undo)
    return ms
  })
  await measure(`Forking the workspace, ${size}`, few, () => timed(ws.fork))
})
