import { dirname, join } from 'node:path'
import { AgentError, shell, type Workspace } from '../../gateway/api.ts'

const WRITE = `
  while [ "$1" != -- ]; do rm -rf "$1"; shift; done
  shift
  while [ $# != 0 ]; do
    mkdir -p "$1"
    rm -rf "$2"
    printf %s "$3" >"$2"
    shift 3
  done`

/** Removes `stale` and writes `files`, in the workspace's own home, which is never the user's. */
export async function seedHome(
  workspace: Workspace,
  stale: string[],
  files: Record<string, string>,
): Promise<void> {
  const inHome = (path: string): string => join(workspace.home, path)
  const writes = Object.entries(files).flatMap(([path, text]) => [
    dirname(inHome(path)),
    inHome(path),
    text,
  ])
  const { code, stderr } = await workspace.run(shell(WRITE, ...stale.map(inHome), '--', ...writes))
  if (code !== 0) throw new AgentError('failed', `The agent could not be set up: ${stderr}`)
}
