// What is done with git for a forge: in a chat's workspace, and in the gateway's own clone.
import type { FileChange } from '../chat/events.ts'
import { Refusal } from '../errors.ts'
import type { Crossing } from '../project/application.ts'
import { commitAll, leftBehind } from '../project/commit.ts'
import { fromBytes } from '../project/operator.ts'
import { some } from '../text.ts'
import type { Versions } from '../work/contract.ts'
import type { Workspace } from '../workspace/contract.ts'
import { runScript } from '../workspace/script.ts'
import { prefixesOf, type Origin } from '../workspace/workspaces.ts'
import { FORGE_REFS } from './contract.ts'

const GIT = `git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.quotePath=false "$@"; }
  git var GIT_COMMITTER_IDENT >/dev/null 2>&1 ||
    export GIT_AUTHOR_NAME=Postern GIT_COMMITTER_NAME=Postern EMAIL=postern@localhost`
const TIP = 'git rev-parse -q --verify "$1^{commit}" || true'
const START = `${GIT}; git reset -q --hard "$1"; git clean -qfd`
const MERGE = `${GIT}
  git merge --no-edit --no-gpg-sign --ff -m "Merge $2" "$1" >&2 || [ -n "$(git ls-files -u)" ]
  git diff -z --name-only --diff-filter=U`
const IS_MIDWAY = `cd .git; for name in rebase-merge rebase-apply CHERRY_PICK_HEAD REVERT_HEAD; do
    [ ! -e $name ] || echo $name
  done`
// Among all that the merge brings, since a file may have been staged with its markers in it.
const MARKED = `${GIT}; [ -e .git/MERGE_HEAD ] || exit 0
  git diff HEAD --name-only --diff-filter=d -G'^(<<<<<<<|>>>>>>>) '`
const ADVANCE = `${GIT}; commit=$1
  if [ -e .git/MERGE_HEAD ]; then
    commit=$(git commit-tree --no-gpg-sign -p HEAD -p MERGE_HEAD -m "$2" "$1^{tree}")
  fi
  git update-ref -m 'postern: commit' HEAD "$commit"
  git reset -q
  echo "$commit"; git status --porcelain --no-renames | cut -c 4-`
const BLOBS = 'git ls-tree -r -z "$1"'
// As a checkout has them, with its line endings, and named as a checkpoint names them.
const CHECKED_OUT = `${GIT}; start=$1; shift
  for path; do git cat-file --filters "$start:$path" | (cd /; git hash-object --stdin); done`
const DEFAULT_BRANCH = 'git ls-remote --symref origin HEAD'

export async function startFrom(workspace: Workspace, branch: string): Promise<void> {
  await runScript(workspace, START, [await tipOf(workspace, branch)])
}

/** Returns the files that are left in conflict. */
export async function mergeIn(workspace: Workspace, branch: string): Promise<string[]> {
  const names = await runScript(workspace, MERGE, [await tipOf(workspace, branch), branch])
  return names.split('\0').filter(Boolean)
}

/** Unlike /apply it moves the chat's own branch, so that the next commit can follow this one. */
export async function commitWork(
  workspace: Workspace,
  origin: Origin,
  message: string,
): Promise<{ commit: string; left: string[] }> {
  if (await runScript(workspace, IS_MIDWAY))
    throw new Refusal('conflict', 'A rebase, revert or cherry-pick is under way. Finish it first.')
  const marked = linesOf(await runScript(workspace, MARKED))
  if (marked.length) throw new Refusal('conflict', `Conflicts are left in ${some(marked)}.`)

  const inner = prefixesOf(origin)
    .filter((prefix, _, all) => prefix && !all.some((outer) => isAround(outer, prefix)))
    .map((prefix) => ({ path: prefix.slice(0, -1) }))
  const made = await commitAll(workspace, '', inner, message)
  if (!made) throw new Refusal('conflict', 'The workspace has no files.')
  const [commit = '', ...rest] = linesOf(
    await runScript(workspace, ADVANCE, [made.commit, message]),
  )
  const overlooked = await leftBehind(workspace, '', async (tips) => tips)
  const named = (path: string): string =>
    inner.some((each) => each.path === path)
      ? `changes in the submodule ${path}`
      : `a change to ${path}`
  return { commit, left: [...rest.map(named), ...overlooked] }
}

/** Those of the changed files that began as the chat's first commit has them. */
export async function ownFiles(
  { workspace, origin }: Pick<Crossing, 'workspace' | 'origin'>,
  changes: (FileChange & Versions)[],
): Promise<string[]> {
  const start = origin.repositories[0]?.head
  const listed = start ? (await runScript(workspace, BLOBS, [start])).split('\0') : []
  const committed = new Set(listed.map((entry) => entry.replace(/^\d+ blob /, '')))
  const formerPath = ({ path, from }: FileChange): string => from ?? path
  const doubted = changes.filter(
    (each) => each.before && !committed.has(`${each.before}\t${formerPath(each)}`),
  )
  const args = [start ?? '', ...doubted.map(formerPath)]
  const blobs = linesOf(await runScript(workspace, CHECKED_OUT, args))
  const inherited = new Set(doubted.filter(({ before }, index) => before !== blobs[index]))
  return changes
    .filter((each) => !inherited.has(each))
    .flatMap((each) => [each.path, formerPath(each)])
}

/** Asks the forge itself, now. The first branch of an empty repository would become its default. */
export async function requireSideBranch(
  { operator, project, folder }: Crossing,
  branch: string,
): Promise<void> {
  const said = await operator.reach(project, folder, DEFAULT_BRANCH)
  const [, main] = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(fromBytes(said)) ?? []
  if (!main) throw new Refusal('conflict', 'The repository has no default branch yet.')
  if (main === branch)
    throw new Refusal('forbidden', `${branch} is the default branch, which is never pushed to.`)
}

async function tipOf(workspace: Workspace, branch: string): Promise<string> {
  const tip = (await runScript(workspace, TIP, [FORGE_REFS + branch])).trim()
  if (!tip) throw new Refusal('not_found', `The repository has no branch ${branch}.`)
  return tip
}

function isAround(outer: string, prefix: string): boolean {
  return outer !== '' && outer !== prefix && prefix.startsWith(outer)
}

function linesOf(text: string): string[] {
  return text.split('\n').filter(Boolean)
}
