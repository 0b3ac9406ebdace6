// Real workspaces and checkpoints, without the rest of a gateway.
import { execFileSync } from 'node:child_process'
import {
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build } from 'rolldown'
import { afterAll, onTestFinished, vi } from 'vitest'
import { Checkpoints } from '../../gateway/checkpoint/checkpoints.ts'
import { applyWork } from '../../gateway/project/apply.ts'
import { Clones } from '../../gateway/project/clones.ts'
import { Furnisher } from '../../gateway/project/furnisher.ts'
import { Registry } from '../../gateway/plugin/registry.ts'
import { Operator } from '../../gateway/project/operator.ts'
import { Reader } from '../../gateway/project/reader.ts'
import { Database } from '../../gateway/store/database.ts'
import { migrations } from '../../gateway/store/migrations.ts'
import { StateFolder } from '../../gateway/store/state-folder.ts'
import { bubblewrap } from '../../gateway/workspace/confine/bubblewrap.ts'
import { unconfined } from '../../gateway/workspace/confine/confinement.ts'
import { runScript } from '../../gateway/workspace/script.ts'
import { Spawner } from '../../gateway/workspace/spawner.ts'
import { Workspaces } from '../../gateway/workspace/workspaces.ts'
import { ROOT, scratch } from '../support/gateway.ts'

// The keeper is built, as it is for users: from its sources it takes several times as long to start.
const built = realpathSync(mkdtempSync(join(tmpdir(), 'postern-keeper-')))
const [input, FILE] = [join(ROOT, 'gateway/checkpoint/keeper/main.ts'), join(built, 'keeper.mjs')]
await build({ input, platform: 'node', output: { file: FILE } })
vi.doMock('../../gateway/checkpoint/keeper/main.ts', () => ({ FILE }))
afterAll(() => rmSync(built, { recursive: true }))

export async function workspaceOf(
  source,
  { confined, direct, limits, stayMs, home = scratch() } = {},
) {
  const state = new StateFolder({ POSTERN_HOME: home })
  onTestFinished(state.claim())
  // So that folders which a test has closed can be removed.
  onTestFinished(() => void execFileSync('chmod', ['-R', 'u+rwX', home]))
  const userHome = scratch()
  const base = confined ? bubblewrap(state, () => []) : unconfined
  const confinement = { ...base, operatorHome: () => userHome }
  const spawner = new Spawner(confinement)
  const db = new Database(state.database, migrations)
  const workspaces = new Workspaces(db, state, spawner)
  const operator = new Operator(spawner, workspaces, new Registry())
  const project = source && { name: 'app', source, copy: [] }
  const furnisher = new Furnisher({
    workspaces,
    operator,
    projects: { all: () => (project ? [project] : []) },
    clones: new Clones(operator, confinement, state),
    reader: new Reader(operator, state.path),
  })
  const checkpoints = new Checkpoints(workspaces, limits, stayMs)
  onTestFinished(() => spawner.stopAll())

  function handleOf(workspace) {
    const { id, folder } = workspace
    const sh = (script) => runScript(workspace, script)
    const take = () => checkpoints.take(id)
    return {
      id,
      folder,
      sh,
      take,
      workspaces,
      state,
      /** Runs a script between two checkpoints. */
      async turn(script) {
        const from = await take()
        await sh(script)
        return { from, to: await take() }
      },
      changes: ({ from, to }) => checkpoints.changes(id, from, to),
      diffs: ({ from, to }, maxChars = 10_000) => checkpoints.diffs(id, from, to, maxChars),
      revert: (...steps) => checkpoints.revert(id, steps),
      redo: ({ before, after }) => checkpoints.revert(id, [{ from: before, to: after }]),
      setAside: (...paths) => checkpoints.setAside(id, paths),
      read: (path) => readFileSync(join(folder, path), 'utf8'),
      files: () => stateOf(folder),
      fork: async () => handleOf(await furnisher.fork(id)),
      apply() {
        const { origin } = workspaces.facts(id)
        const work = { operator, workspace, origin, project, folder: source, message: 'Work' }
        return applyWork(work).then(({ text }) => text)
      },
    }
  }
  return handleOf(await furnisher.create(project, direct))
}

/** The mode and bytes of everything in a folder but .git. Names and bytes are latin1. */
export function stateOf(folder, prefix = '') {
  const at = (path) => Buffer.from(`${folder}/${path}`, 'latin1')
  const state = {}
  for (const name of readdirSync(at(prefix), 'latin1').filter((each) => each !== '.git')) {
    const path = prefix + name
    const stats = lstatSync(at(path))
    const mode = stats.mode.toString(8)
    if (stats.isDirectory()) Object.assign(state, { [path]: mode }, stateOf(folder, `${path}/`))
    else if (stats.isSymbolicLink()) state[path] = `-> ${readlinkSync(at(path), 'latin1')}`
    else state[path] = `${mode} ${stats.isFile() ? readFileSync(at(path), 'latin1') : ''}`
  }
  return state
}
