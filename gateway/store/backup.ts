import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { backup as copyDatabase, DatabaseSync } from 'node:sqlite'
import { Refusal } from '../errors.ts'
import { oneLine } from '../text.ts'
import { shell } from '../workspace/programs.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import type { StateFolder } from './state-folder.ts'

/** Two empty blocks end an archive. They are cut from each part, so that the parts make one. */
const END = Buffer.alloc(1024)
// Status 1 is a file that changed while it was read, which a running chat cannot help.
const PACK = `cd "$1"; shift; [ $# != 1 ] || [ -e "$1" ] || exit 0
  tar -b 1 -cf - --numeric-owner "$@" || [ $? = 1 ]`

/**
 * A tar archive of the settings, the rules, the databases and each chat's workspace and checkpoints,
 * as they lie in the state folder. What can be fetched again stays out, and so does the agent's
 * sign-in, which must not be copied.
 */
export async function* backUp(
  state: StateFolder,
  workspaces: Workspaces,
): AsyncGenerator<Uint8Array> {
  const stage = join(state.data, `backup-${process.pid}-${Date.now()}`)
  try {
    mkdirSync(join(stage, 'data'), { recursive: true, mode: 0o700 })
    for (const file of [state.config, state.rules].filter(existsSync))
      copyFileSync(file, join(stage, basename(file)))
    for (const name of readdirSync(state.data).filter((each) => each.endsWith('.db'))) {
      using source = new DatabaseSync(join(state.data, name), { readOnly: true })
      // In one step, which a write cannot make start again.
      await copyDatabase(source, join(stage, 'data', name), { rate: 2 ** 31 - 1 })
    }
    const { create } = await import('tar')
    yield* withoutEnd(create({ cwd: stage, portable: true }, readdirSync(stage)))
  } finally {
    rmSync(stage, { recursive: true, force: true })
  }

  for (const id of workspaces.claimed()) {
    const release = await workspaces.checkpointLocks.hold(id)
    try {
      yield* backUpWorkspace(state, workspaces, id)
    } finally {
      release()
    }
  }
  yield END
}

async function* backUpWorkspace(
  state: StateFolder,
  workspaces: Workspaces,
  id: string,
): AsyncGenerator<Uint8Array> {
  const keeper = workspaces.keeper(id)
  const { tmp } = workspaces.get(id).site
  const kept = keeper.site.own.filter((folder) => folder !== tmp)
  const folders = kept.map((folder) => relative(state.path, folder))
  const notes = relative(state.path, join(keeper.home, 'notes'))
  // The notes before the objects, so that all they name is there even if a checkpoint is under way.
  for (const args of [[notes], [`--exclude=${notes}`, ...folders]]) {
    const child = await keeper.spawn(shell(PACK, state.path, ...args))
    child.stdin.end()
    yield* withoutEnd(child.stdout)
    const { code, stderr } = await child.exited
    if (code === 0) continue
    throw new Refusal('unavailable', `The workspace ${id} cannot be read: ${oneLine(stderr, 300)}`)
  }
}

async function* withoutEnd(archive: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let held = Buffer.alloc(0)
  for await (const chunk of archive) {
    held = Buffer.concat([held, chunk])
    yield held.subarray(0, -END.length)
    held = held.subarray(-END.length)
  }
}
