import { shell, type Workspace } from '../../gateway/api.ts'

const SHOWN = 20
const FRESH_MS = 5000
const LIST_BYTES = 20e6

// A copy of a plain folder has no repository that would know what to pass over.
const LIST = `{
  if [ -e .git ]; then git -c core.fsmonitor=false ls-files -z -c -o --exclude-standard
  else find . \\( -name node_modules -o -name .venv -o -name .postern \\) -prune -o -type f -print0; fi
} | head -c ${LIST_BYTES}`

/** Finds a workspace's files by a few letters of their paths. */
export class Paths {
  /** Kept for a moment, since each typed letter asks again. */
  private readonly lists = new Map<string, Promise<string[]>>()

  async like(workspace: Workspace, letters: string): Promise<string[]> {
    let list = this.lists.get(workspace.id)
    if (!list) {
      this.lists.set(workspace.id, (list = listOf(workspace)))
      setTimeout(() => this.lists.delete(workspace.id), FRESH_MS).unref()
    }
    const wanted = letters.normalize().toLowerCase()
    return (await list)
      .map((path) => ({ path, rank: rankOf(path.normalize().toLowerCase(), wanted) }))
      .filter(({ rank }) => rank >= 0)
      .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
      .slice(0, SHOWN)
      .map(({ path }) => path)
  }
}

async function listOf(workspace: Workspace): Promise<string[]> {
  const { stdout } = await workspace.run(shell(LIST))
  return [...new Set(stdout.split('\0').slice(0, -1))].map((path) => path.replace(/^\.\//, ''))
}

/** The lower the better, and negative where the letters do not occur in their order. */
function rankOf(path: string, wanted: string): number {
  const name = path.slice(path.lastIndexOf('/') + 1)
  if (name.startsWith(wanted)) return 0
  if (name.includes(wanted)) return 1
  if (path.includes(wanted)) return 2
  let next = 0
  for (const letter of wanted) if (!(next = path.indexOf(letter, next) + 1)) return -1
  return 3
}
