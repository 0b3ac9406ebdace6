import { copyFileSync, existsSync, mkdirSync, mkdtempDisposableSync, readdirSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { backup as copyDatabase, DatabaseSync } from 'node:sqlite'
import { Refusal } from '../errors.ts'
import { oneLine } from '../text.ts'
import { shell } from '../workspace/programs.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import { databasesIn, requireSound } from './damage.ts'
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
  mkdirSync(state.staging, { recursive: true, mode: 0o700 })
  using stage = mkdtempDisposableSync(`${state.staging}/`)
  await copyState(state, stage.path)
  const known = workspacesIn(join(stage.path, relative(state.path, state.database)))
  const { create } = await import('tar')
  // Reading a copy leaves these beside it, with nothing in them.
  const filter = (path: string): boolean => !/\.db-(wal|shm)$/.test(path)
  yield* withoutEnd(create({ cwd: stage.path, portable: true, filter }, readdirSync(stage.path)))

  // A later one would come back as a stray, whose group a new workspace would then be given.
  for (const id of workspaces.claimed().filter((each) => known.has(each))) {
    const release = await workspaces.checkpointLocks.hold(id)
    try {
      // Its chat may have been deleted meanwhile.
      if (existsSync(join(state.workspaces, id))) yield* backUpWorkspace(state, workspaces, id)
    } finally {
      release()
    }
  }
  yield END
}

async function copyState(state: StateFolder, to: string): Promise<void> {
  mkdirSync(join(to, 'data'), { mode: 0o700 })
  for (const file of [state.config, state.rules].filter(existsSync))
    copyFileSync(file, join(to, basename(file)))
  for (const name of databasesIn(state)) {
    const [original, copy] = [join(state.data, name), join(to, 'data', name)]
    using source = new DatabaseSync(original, { readOnly: true })
    // In one step, which a write cannot make start again.
    await copyDatabase(source, copy, { rate: 2 ** 31 - 1 })
    // Or it could take the place of the last good backup.
    requireSound(copy, original)
  }
}

function workspacesIn(database: string): Set<unknown> {
  using db = new DatabaseSync(database, { readOnly: true })
  const rows = db.prepare('SELECT id FROM workspaces').all()
  return new Set(rows.map(({ id }) => id))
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
