import { PLAIN_EXCLUDES } from '../project/copy.ts'
import { toBytes } from '../project/operator.ts'
import { PRINT_EXCLUDES } from '../project/reader.ts'
import type { Workspace } from '../workspace/contract.ts'
import { shell } from '../workspace/programs.ts'
import { finish } from '../workspace/spawner.ts'
import { prefixesOf, type Origin } from '../workspace/workspaces.ts'
import type { Seed } from './keeper/take.ts'

const LIST = `cd "./$1"
  ${PRINT_EXCLUDES}
  git -c core.fsmonitor=false ls-files -z`

/**
 * What git tracks although it may be ignored, and what it ignores without a .gitignore saying so.
 * Asked once, before the first turn, since a turn could change either without showing it.
 */
export async function readSeed(workspace: Workspace, origin?: Origin): Promise<Seed> {
  if (origin && !origin.repositories.length) return { tracked: [], excludes: PLAIN_EXCLUDES }
  const seed: Seed = { tracked: [], excludes: '' }
  for (const prefix of prefixesOf(origin)) {
    const { stdout } = await finish(await workspace.spawn(shell(LIST, prefix)), {}, 'latin1')
    const [excludes = '', ...paths] = stdout.split('\0')
    if (!prefix) seed.excludes = excludes
    seed.tracked = seed.tracked.concat(paths.filter(Boolean).map((path) => toBytes(prefix) + path))
  }
  return seed
}
