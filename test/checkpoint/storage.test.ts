import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { LIMITS } from '../../gateway/checkpoint/checkpoints.ts'
import { backUp } from '../../gateway/store/backup.ts'
import { Storage } from '../../gateway/workspace/storage.ts'
import { scratch } from '../support/gateway.ts'
import { workspaceOf } from './support.ts'

const NOISE = 'head -c 1000000 /dev/urandom >noise'

const measure = ({ workspaces, id }) => new Storage({ workspaces }).measure(id)

/** Runs each script, and takes a checkpoint after it. */
async function checkpointsOf(ws, scripts) {
  const ids = []
  for (const script of scripts) {
    await ws.sh(script)
    ids.push(await ws.take())
  }
  return ids
}

function startBackup({ state, workspaces, id }) {
  workspaces.claimed = () => [id]
  return backUp(state, workspaces)
}

/** Unpacks a backup in place of the workspace. */
function restore({ folder, state }, input) {
  execFileSync('rm', ['-r', dirname(folder)])
  execFileSync('tar', ['-xf', '-', '-C', state.path], { input })
}

test('checkpoints count as their workspace’s, and go with it', async () => {
  const ws = await workspaceOf()
  await checkpointsOf(ws, [NOISE, 'rm noise'])
  expect(await measure(ws)).toBeGreaterThan(1e6)
  await ws.workspaces.remove(ws.id)
  expect(existsSync(dirname(ws.folder))).toBe(false)
})

test('past their room the oldest checkpoints are freed, but never the last turn’s', async () => {
  const ws = await workspaceOf(undefined, { limits: { ...LIMITS, historyBytes: 2e6 } })
  const ids = await checkpointsOf(ws, Array(7).fill(NOISE))
  // Four checkpoints and the file itself.
  expect(await measure(ws)).toBeLessThan(5.9e6)

  const old = { from: ids[0], to: ids[1] }
  await expect(ws.diffs(old)).rejects.toThrow('cannot be shown: that checkpoint is no longer kept')
  const last = { from: ids[5], to: ids[6] }
  await expect(ws.revert(last, old)).rejects.toThrow('no longer kept')
  expect(await ws.revert(last)).toMatchObject({ before: ids[6], after: ids[5], kept: [] })
})

test('past their number the older half goes, and a state that comes again counts as new', async () => {
  const ws = await workspaceOf(undefined, { limits: { ...LIMITS, checkpoints: 4 } })
  const ids = await checkpointsOf(
    ws,
    [1, 2, 3, 4, 1, 5].map((text) => `echo ${text} >a`),
  )
  await expect(ws.changes({ from: ids[1], to: ids[2] })).rejects.toThrow('no longer kept')
  await ws.revert({ from: ids[0], to: ids[5] })
  expect(ws.read('a')).toBe('1\n')
})

test('a backup holds the rules beside the settings, even before any checkpoint', async () => {
  const ws = await workspaceOf()
  const rules = 'forbid (principal, action, resource);\n'
  writeFileSync(ws.state.rules, rules)
  const folder = scratch()
  execFileSync('tar', ['-xf', '-', '-C', folder], { input: await buffer(startBackup(ws)) })
  expect(readFileSync(join(folder, 'policy.cedar'), 'utf8')).toBe(rules)
  expect(existsSync(join(folder, 'workspaces', ws.id, 'work'))).toBe(true)
})

test('undo works after a restore, though checkpoints were taken during the backup', async () => {
  const ws = await workspaceOf(undefined, { limits: { ...LIMITS, checkpoints: 4 } })
  const [from, to] = await checkpointsOf(ws, [`echo 1 >a; ${NOISE}`, 'echo 2 >a'])
  const parts = []
  let later
  for await (const part of startBackup(ws)) {
    parts.push(part)
    // The large file holds tar up, between the notes and the objects.
    if (later || !Buffer.from(part).includes('/work/noise')) continue
    later = await checkpointsOf(ws, ['touch b', 'touch c', 'touch d'])
  }
  restore(ws, Buffer.concat(parts))
  expect((await ws.revert({ from, to })).kept).toEqual([])
  expect(ws.read('a')).toBe('1\n')
  await expect(ws.changes({ from, to: later[0] })).rejects.toThrow('no longer kept')
})
