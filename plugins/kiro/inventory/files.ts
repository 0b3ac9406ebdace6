import { Refusal, shell, type Workspace } from '../../../gateway/api.ts'
import { causeOf } from '../cli.ts'
import { kiroHome } from '../folders.ts'
import { printFile } from '../print.ts'

/** The same as for the card on a project's own settings. */
export const MAX_BYTES = 200_000
const MAX_FILES = 1000

// $2 holds patterns, and so has no quotes.
const READ = `
  home=$1 patterns=$2 count=0
  list() {
    cd "$2" 2>/dev/null || return 0
    for file in $patterns; do
      [ -f "$file" ] || continue
      count=$((count + 1))
      printf '%s\\0' "$1/$file"
      ${printFile(MAX_BYTES)}
      [ $count -le ${MAX_FILES} ] || exit 0
    done
  }
  list .kiro ./.kiro
  list '~/.kiro' "$home"`

export interface KiroFile {
  /** It begins with `.kiro/` in the project, and with `~/.kiro/` in the chat's KIRO_HOME. */
  path: string
  /** With no byte-order mark, and with Unix line ends. */
  text: string
  isCut: boolean
}

export const HOOK_FILES = 'hooks/*.json hooks/*.hook'

export async function readKiroFiles(workspace: Workspace, patterns: string): Promise<KiroFile[]> {
  const read = await workspace.run(shell(READ, kiroHome(workspace), patterns))
  if (read.code !== 0) throw new Refusal('conflict', `.kiro cannot be read: ${causeOf(read)}`)
  const files = [...read.stdout.matchAll(/([^\0]+)\0([^\0]*)\0/g)]
  if (files.length > MAX_FILES)
    throw new Refusal('too_large', `There are over ${MAX_FILES} files to list in .kiro.`)
  return files.map(([, path = '', text = '']) => ({
    path,
    text: text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'),
    isCut: Buffer.byteLength(text) > MAX_BYTES,
  }))
}
