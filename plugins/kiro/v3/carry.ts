// Copies a session's files from one workspace's home to another's.
import { join } from 'node:path'
import { pipe, shell, type Workspace } from '../../../gateway/api.ts'
import { bucketOf, isSessionId, kiroHome } from '../folders.ts'

const SEND = 'cd "$1"; tar -cf - .'
// Kiro loads a session only in the folder that it names, and the model would go on using the paths
// that it remembers. Under its own name the copy is either whole or not there.
const TAKE = `
  rm -rf "$1" "$1.draft"
  mkdir -p "$1.draft"
  cd "$1.draft"
  tar -xf -
  for file in session.json messages.jsonl; do
    [ -f "$file" ] || continue
    LC_ALL=C sed -e "$2" -e "$3" "$file" >"$1.moved"
    mv -f "$1.moved" "$file"
  done
  mv "$1.draft" "$1"`

export async function carry(from: Workspace, to: Workspace, sessionId: string): Promise<boolean> {
  if (!isSessionId(sessionId)) return false
  const folderIn = (workspace: Workspace): string =>
    join(kiroHome(workspace), 'sessions', bucketOf(workspace), sessionId)
  const [source, target] = [folderIn(from), folderIn(to)]
  if ((await from.run(shell('[ -f "$1/session.json" ]', source))).code !== 0) return false

  const moves = [substitute(source, target), substitute(from.folder, to.folder)]
  const [sender, taker] = await Promise.all([
    from.spawn(shell(SEND, source)),
    to.spawn(shell(TAKE, target, ...moves)),
  ])
  await pipe(sender, '', taker)
  return true
}

/** A sed command that replaces one path with another within JSON text. */
function substitute(from: string, to: string): string {
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1)
  return `s/${inJson(from).replace(/[\\/.*[^$]/g, '\\$&')}/${inJson(to).replace(/[\\/&]/g, '\\$&')}/g`
}
