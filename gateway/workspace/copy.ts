import type { Child, Workspace } from './contract.ts'
import { shell } from './programs.ts'
import type { Projects, Snapshot } from './project.ts'
import { succeeded } from './spawner.ts'

const COPY_MS = 30 * 60_000

// A pack and not a bundle, because a bundle cannot carry a shallow clone.
const SEND_HISTORY =
  'git pack-objects -q --revs --stdout --delta-base-offset --missing=allow-promisor'
const TAKE_HISTORY = 'git index-pack --stdin >/dev/null'
const SEND_FILES = 'tar -cf - --no-recursion --null -T -'
const TAKE_FILES = 'tar -xpf - --no-same-owner'

const INIT = `
  git init -q --template= --object-format="$1" --initial-branch="$2"
  [ -z "$3" ] || printf %s "$3" >.git/shallow`
// The files came as they were, so only the index is left to fill: what differs is uncommitted work.
const SET_REFS = `
  git update-ref --stdin
  git update-ref HEAD "$1"
  git reset -q`
const SET_IDENTITY = `
  for file in "$3/.gitconfig" .git/config; do
    [ -d "$(dirname "$file")" ] || continue
    [ -z "$1" ] || git config --file "$file" user.name "$1"
    [ -z "$2" ] || git config --file "$file" user.email "$2"
  done`

/** Fills an empty workspace from a snapshot. Only bytes cross: no link, hook, remote or setting. */
export async function copyProject(
  projects: Projects,
  { folder, git, files, identity }: Snapshot,
  workspace: Workspace,
): Promise<void> {
  const run = async (script: string, args: string[], input?: string): Promise<void> => {
    succeeded(await workspace.run(shell(script, ...args), { input, timeoutMs: COPY_MS }))
  }
  const transfer = async (send: string, input: Buffer, take: string): Promise<void> => {
    const taker = await workspace.spawn(shell(take))
    await pipe(projects.spawn(folder ?? '/', shell(send)), input, taker)
  }

  if (git || folder === undefined) {
    await run(INIT, [git?.format ?? 'sha1', `postern/${workspace.id}`, git?.shallow ?? ''])
  }
  if (files.length) {
    const names = files.map((name) => `./${name}\0`).join('')
    await transfer(SEND_FILES, Buffer.from(names, 'latin1'), TAKE_FILES)
  }
  if (git?.head) {
    const tips = [git.head, ...(git.refs.match(/\w+$/gm) ?? [])]
    await transfer(SEND_HISTORY, Buffer.from(`${tips.join('\n')}\n`), TAKE_HISTORY)
    await run(SET_REFS, [git.head], git.refs)
  }
  await run(SET_IDENTITY, [identity.name, identity.email, workspace.home])
}

async function pipe(sender: Child, input: Buffer, taker: Child): Promise<void> {
  sender.stdin.end(input)
  sender.stdout.pipe(taker.stdin)
  taker.stdout.resume()
  const taken = await taker.exited
  // Otherwise the sender would wait for ever on a reader that has gone.
  if (taken.code === 0) sender.stdout.unpipe().resume()
  else sender.stdout.destroy()
  const sent = await sender.exited
  // When one side fails the other usually does too, so report both.
  succeeded({ ...taken, code: taken.code || sent.code, stderr: sent.stderr + taken.stderr })
}
