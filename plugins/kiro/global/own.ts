// The user's own ~/.kiro. It is only ever read, and with their rights: in the image neither the
// gateway nor a workspace may enter that home.
import { text } from 'node:stream/consumers'
import { pipe, shell, type Host, type Workspace } from '../../../gateway/api.ts'
import { kiroHome } from '../folders.ts'
import { JSON_BYTES, printFile } from '../print.ts'

export const FOLDERS = ['agents', 'steering', 'skills', 'hooks', 'powers', 'prompts', 'workflows']
/** These two are merged with Postern's, and never copied. */
const MERGED = ['settings/cli.json', 'settings/mcp.json']
export const RULES = 'settings/permissions.yaml'
const MAX_FILES = 20_000
const MAX_BYTES = 256 * 1024 * 1024
const READ_MS = 10_000

const ENTER = 'cd "$HOME/.kiro" 2>/dev/null || exit 0'
const READ = `${ENTER}
  for file in ${MERGED.join(' ')}; do ${printFile(JSON_BYTES)}; done`
// A name with a line break could pass for two files.
const LIST = `
  find -L ${FOLDERS.join(' ')} settings \\( -name .git -o -name '*\n*' \\) -prune -o \\
    -type f -exec cksum {} + 2>/dev/null | head -n ${MAX_FILES + 1}`
const PACK = `${ENTER}; exec tar --null -chf - -T -`
const UNPACK = 'cd "$1"; exec tar -xmf -'

export interface OwnSettings {
  cli: string
  mcp: string
}

export interface Own extends OwnSettings {
  /** The files that a chat's home gets, each with its checksum. */
  files: Record<string, string>
  /** Why some are left out. */
  problem?: string
}

export async function readOwnSettings(host: Host): Promise<OwnSettings> {
  const [cli = '', mcp = ''] = await ask(host, READ)
  return { cli, mcp }
}

export async function readOwn(host: Host): Promise<Own> {
  const [cli = '', mcp = '', listing = ''] = await ask(host, READ + LIST)
  const files: Own['files'] = {}
  let [count, bytes] = [0, 0]
  for (const [, sum, size, path = ''] of listing.matchAll(/^(\d+) (\d+) (.+)$/gm)) {
    if (++count > MAX_FILES || (bytes += Number(size)) > MAX_BYTES) {
      const problem = `~/.kiro holds over ${MAX_FILES} files or 256 MiB. From ${path} on, chats do not get them.`
      return { cli, mcp, files, problem }
    }
    // A confined home has rules of Postern's, where the user's would lie.
    const isLeft = host.agents.confined
      ? path.startsWith('settings/')
      : [...MERGED, RULES].includes(path)
    if (!isLeft) files[path] = `${sum} ${size}`
  }
  return { cli, mcp, files }
}

/** Copies and never links, so that nothing which Kiro or a chat writes reaches the user's files. */
export async function copyOwn(host: Host, paths: string[], workspace: Workspace): Promise<void> {
  if (!paths.length) return
  const taker = await workspace.spawn(shell(UNPACK, kiroHome(workspace)))
  await pipe(host.asOperator(PACK), paths.map((path) => `${path}\0`).join(''), taker)
}

async function ask(host: Host, script: string): Promise<string[]> {
  const child = host.asOperator(script)
  child.stdin.end()
  // Such as a link into a network share that has gone.
  const timer = setTimeout(() => void child.stop(true), READ_MS)
  const printed = await text(child.stdout).finally(() => clearTimeout(timer))
  return printed.split('\0')
}
