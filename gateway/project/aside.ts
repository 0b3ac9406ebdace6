import { Refusal } from '../errors.ts'
import type { Workspace } from '../workspace/contract.ts'
import { runScript } from '../workspace/script.ts'
import { BASELINE, WITH_BASELINE } from './copy.ts'

// A link on the way goes in place of the path: what it leads to may not be the workspace's.
const MOVE = `rest=$2 path= inner= repository=.
  while [ -n "$rest" ] && [ ! -L "./$path" ]; do
    if [ -n "$path" ] && [ -e "./$path/.git" ]; then repository=./$path inner=; fi
    name=\${rest%%/*}; rest=\${rest#"$name"}; rest=\${rest#/}
    path=\${path:+$path/}$name inner=\${inner:+$inner/}$name
  done
  [ -e "./$path" ] || [ -L "./$path" ] || exit 0
  overlook() {
    git -c core.fsmonitor=false --literal-pathspecs ls-files -z -- "$1" |
      git -c core.fsmonitor=false -c core.hooksPath=/dev/null update-index -z --skip-worktree --stdin
  }
  if [ -e "$repository/.git" ]; then (cd "$repository"; overlook "$inner")
  elif [ -d "$1/${BASELINE}" ]; then (${WITH_BASELINE}; overlook "$path"); fi
  mkdir -p "$1/set-aside"
  mv "./$path" "$(mktemp -d "$1/set-aside/XXXXXX")"
  printf %s "$path"`

/** Moves paths into the workspace's home, and has git overlook that. Returns those that it moved. */
export async function moveAside(workspace: Workspace, paths: string[]): Promise<string[]> {
  const names = paths.map((path) => path.replace(/\/$/, ''))
  if (names.some((path) => path.split('/').some((name) => ['', '.', '..', '.git'].includes(name))))
    throw new Refusal('invalid', "Only paths among the workspace's files can be set aside.")
  const moved: string[] = []
  for (const path of names) moved.push(await runScript(workspace, MOVE, [workspace.home, path]))
  return moved.filter(Boolean)
}
