import type { Workspace } from '../workspace/contract.ts'
import { pipe } from '../workspace/transfer.ts'
import { shell } from '../workspace/programs.ts'
import { runScript } from '../workspace/script.ts'
import type { Operator } from './operator.ts'
import type { Snapshot } from './reader.ts'

// A pack and not a bundle, because a bundle cannot carry a shallow clone.
export const SEND_HISTORY = `cd "./$1"
  git pack-objects -q --revs --stdout --delta-base-offset --missing=allow-promisor`
export const TAKE_HISTORY = 'cd "./$1"; git index-pack --stdin >/dev/null'
const SEND_FILES = 'tar -cf - --no-recursion --null -T -'
const TAKE_FILES = 'tar -xpf - --no-same-owner'

const INIT = `cd "./$1"
  git init -q --template= --object-format="$2" --initial-branch="$3"
  [ -z "$4" ] || printf %s "$4" >.git/shallow
  while read -r key value; do git config "$key" "\${value:-true}"; done`
// The files came as they were, so only the index is left to fill: what differs is uncommitted work.
const SET_REFS = `cd "./$1"
  git update-ref --stdin
  git update-ref HEAD "$2"
  git reset -q`
// Large files come with their content, where the history has only a pointer to it.
const OVERLOOK = `cd "./$1"
  { cat; git ls-files -z ':(attr:filter=lfs)'; } | git update-index -z --skip-worktree --stdin`
const SET_EXCLUDES = 'cd "./$1"; mkdir -p .git/info; cat >.git/info/exclude'
const SET_OWN_EXCLUDES = 'mkdir -p "$1/.config/git"; cat >"$1/.config/git/ignore"'
const SET_IDENTITY = `
  [ -z "$2" ] || git config --file "$1" user.name "$2"
  [ -z "$3" ] || git config --file "$1" user.email "$3"`

/** A plain folder gets a repository out of its sight, which remembers how the files began. */
export const BASELINE = '.postern-baseline'
export const WITH_BASELINE = `export GIT_DIR="$1/${BASELINE}" GIT_WORK_TREE=.`
export const PLAIN_EXCLUDES = 'node_modules/\n.venv/\n__pycache__/\n'
const MAKE_BASELINE = `${WITH_BASELINE}
  git init -q --template=
  mkdir "$GIT_DIR/info"
  cat >"$GIT_DIR/info/exclude"
  git add -A
  git update-ref refs/baseline "$(git write-tree)"`

/** Fills an empty workspace from a snapshot. Only bytes cross: no link, hook, remote or setting. */
export async function copyProject(
  operator: Operator,
  folder: string | undefined,
  snapshot: Snapshot,
  workspace: Workspace,
): Promise<void> {
  const { repositories, identity } = snapshot
  const files = snapshot.files()
  const transfer = async (send: string, input: Buffer, take: string, at = ''): Promise<void> => {
    const taker = await workspace.spawn(shell(take, at))
    await pipe(operator.spawn(folder ?? '/', send, [at]), input, taker)
  }
  if (files.length) {
    const names = files.map((name) => `./${name}\0`).join('')
    await transfer(SEND_FILES, Buffer.from(names, 'latin1'), TAKE_FILES)
  }
  const blank = {
    prefix: '',
    format: 'sha1',
    head: '',
    refs: '',
    shallow: '',
    settings: '',
    excludes: '',
    overlooked: [],
  }
  for (const repository of folder ? repositories : [blank]) {
    const { prefix, format, head, refs, shallow, settings, excludes, overlooked } = repository
    // Git cannot have both a branch `postern` and one below it.
    const branch = `postern${refs.includes(' refs/heads/postern ') ? '-' : '/'}${workspace.id}`
    await runScript(workspace, INIT, [prefix, format, branch, shallow], settings)
    await runScript(workspace, SET_EXCLUDES, [prefix], excludes)
    // In the repository too, because unconfined the user's own HOME is kept.
    await setIdentity(workspace, `./${prefix}.git/config`, identity)
    if (!head) continue
    const tips = [head, ...(refs.match(/\w+$/gm) ?? [])]
    await transfer(SEND_HISTORY, Buffer.from(`${tips.join('\n')}\n`), TAKE_HISTORY, prefix)
    await runScript(workspace, SET_REFS, [prefix, head], refs)
    const paths = Buffer.from(overlooked.map((path) => `${path}\0`).join(''), 'latin1')
    await runScript(workspace, OVERLOOK, [prefix], paths)
  }
  if (folder && !repositories.length)
    await runScript(workspace, MAKE_BASELINE, [workspace.home], PLAIN_EXCLUDES)
}

/** A chat in the project's own folder has another HOME, and should still ignore what the user does. */
export async function carryExcludes(workspace: Workspace, { excludes }: Snapshot): Promise<void> {
  await runScript(workspace, SET_OWN_EXCLUDES, [workspace.home], excludes)
}

export async function setIdentity(
  workspace: Workspace,
  file: string,
  { name, email }: Snapshot['identity'],
): Promise<void> {
  if (name || email) await runScript(workspace, SET_IDENTITY, [file, name, email])
}
