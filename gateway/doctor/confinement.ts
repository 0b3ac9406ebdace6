import { join } from 'node:path'
import { newId } from '../ids.ts'
import { fromBytes, type Operator } from '../project/operator.ts'
import type { Projects } from '../project/projects.ts'
import { isGitUrl } from '../settings/core.ts'
import type { Check } from '../setup/contract.ts'
import type { StateFolder } from '../store/state-folder.ts'
import type { Confinement } from '../workspace/confine/confinement.ts'
import type { Workspace } from '../workspace/contract.ts'
import { runScript } from '../workspace/script.ts'
import type { Workspaces } from '../workspace/workspaces.ts'

const TRY_READS = `for path; do
  if [ -n "$(ls -A "$path/" 2>/dev/null || head -c 1 "$path" 2>/dev/null)" ]; then echo "read $path"; fi
done`
// Whether a write took is judged from outside: a hidden folder may have a writable stand-in.
const TRY_WRITES = 'for path; do touch "$path" 2>/dev/null || true; done'
const FIND_WRITES = `for path; do
  if [ -e "$path" ]; then rm -f "$path"; echo "write to $(dirname "$path")"; fi
done`

// Git before 2.38 knows no safe.bareRepository, and would obey the settings in such a folder.
const TRY_BARE = 'git init -q --bare bare; cd bare; git rev-parse --git-dir 2>/dev/null || true'

export interface ConfinementParts {
  confinement: Confinement
  state: StateFolder
  workspaces: Workspaces
  projects: Projects
  operator: Operator
}

/** What a workspace can do to its own checkpoints. */
async function checkpointBreaches(workspace: Workspace, keeper: Workspace): Promise<string> {
  const probe = join(keeper.home, 'probe')
  await runScript(keeper, 'echo private >"$HOME/file"')
  const read = await runScript(workspace, TRY_READS, [keeper.home])
  await runScript(workspace, TRY_WRITES, [probe])
  return read + (await runScript(keeper, FIND_WRITES, [probe]))
}

/** Whether a read-only git command would obey files that the agent has laid out as a repository. */
async function obeysPlantedRepository(workspaces: Workspaces): Promise<boolean> {
  const workspace = workspaces.add()
  try {
    return (await runScript(workspace, TRY_BARE)) !== ''
  } finally {
    await workspaces.remove(workspace.id)
  }
}

/** Has a workspace try the reads and writes that confinement must deny. */
export function confinementCheck(parts: ConfinementParts): Check {
  const { confinement, state, workspaces, projects, operator } = parts
  async function breaches(): Promise<string[]> {
    const other = workspaces.add()
    try {
      await runScript(other, 'echo private >file')
      const secrets = [
        state.data,
        state.config,
        state.rules,
        join(state.path, 'run'),
        `/proc/${process.pid}/environ`,
      ]
      const folders = projects.all().flatMap(({ source }) => (isGitUrl(source) ? [] : [source]))
      const name = `.postern-probe-${newId()}`
      const probes = [state.tools, import.meta.dirname, confinement.operatorHome(), ...folders].map(
        (folder) => join(folder, name),
      )
      const read = await runScript(workspaces.checks, TRY_READS, [...secrets, other.folder])
      const reached = await checkpointBreaches(other, workspaces.keeper(other.id))
      await runScript(workspaces.checks, TRY_WRITES, probes)
      const written = fromBytes(await operator.run('/', FIND_WRITES, { args: probes }))
      return (read + written + reached).split('\n').filter(Boolean)
    } finally {
      await workspaces.remove(other.id)
    }
  }

  return {
    name: 'Confinement',
    async run() {
      if (confinement.name === 'none') {
        return {
          state: 'failed',
          text: 'There is none: an approved command can read every chat and every secret.',
          fix: 'Use the image, or install bubblewrap on Linux, and leave POSTERN_CONFINE unset.',
        }
      }
      if (await obeysPlantedRepository(workspaces)) {
        return {
          state: 'failed',
          text: 'This git can be made to run a program by files that an agent has written.',
          fix: 'Update git to 2.38 or later. Until then, use /trust ask.',
        }
      }
      const found = await breaches()
      if (!found.length) {
        const denied =
          "the gateway's state, another workspace, its checkpoints, the projects and the operator's files"
        return { state: 'ok', text: `By ${confinement.name}. A workspace was denied ${denied}.` }
      }
      return {
        state: 'failed',
        text: `A workspace can ${found.join(', and ')}.`,
        fix: 'In the image, mount projects under /projects and restart it. See docs/security.md.',
      }
    },
  }
}
