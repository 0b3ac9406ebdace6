import type { Workspace } from '../workspace/contract.ts'
import { shell } from '../workspace/programs.ts'
import { runScript } from '../workspace/script.ts'
import { pipe } from '../workspace/transfer.ts'
import { prefixesOf, type Workspaces } from '../workspace/workspaces.ts'
import { BASELINE } from './copy.ts'

// Status 1 is a file that changed while it was read, as a running server's log does.
const SEND = `cd "$1"; shift
  for name; do shift; [ ! -e "$name" ] || set -- "$@" "$name"; done
  tar -cf - -T /dev/null "$@" || [ $? = 1 ]`
const TAKE = 'cd "$1"; tar -xpf - --no-same-owner'
const RENAME_BRANCH = `cd "./$1" 2>/dev/null && [ -d .git ] || exit 0
  case $(git symbolic-ref -q --short HEAD) in postern[/-]"$2")
    branch=$(git symbolic-ref --short HEAD)
    git -c core.hooksPath=/dev/null branch -m "\${branch%"$2"}$3"
  esac`

/** Fills an empty workspace with another's files, repositories and checkpoints. */
export async function copyWorkspace(
  workspaces: Workspaces,
  from: string,
  to: string,
): Promise<void> {
  const [source, target] = [workspaces.get(from), workspaces.get(to)]
  await copy(source, target, 'folder', ['.'])
  await copy(source, target, 'home', ['.gitconfig', BASELINE])
  // The notes before the objects, so that all they name is there even if a checkpoint is under way.
  const store = ['notes', 'HEAD', 'config', 'info', 'refs', 'objects']
  await workspaces.checkpointLocks.run(from, () =>
    copy(workspaces.keeper(from), workspaces.keeper(to), 'home', store),
  )
  for (const prefix of prefixesOf(workspaces.facts(to).origin))
    await runScript(target, RENAME_BRANCH, [prefix, from, to])
}

async function copy(
  source: Workspace,
  target: Workspace,
  part: 'folder' | 'home',
  names: string[],
): Promise<void> {
  const taker = await target.spawn(shell(TAKE, target[part]))
  await pipe(await source.spawn(shell(SEND, source[part], ...names)), '', taker)
}
