import { join } from 'node:path'
import { messageOf, Refusal } from '../errors.ts'
import { isGitUrl } from '../settings/core.ts'
import { oneLine } from '../text.ts'
import type { Workspace } from '../workspace/contract.ts'
import { pipe } from '../workspace/transfer.ts'
import { shell } from '../workspace/programs.ts'
import { LONG_MS, runScript } from '../workspace/script.ts'
import type { Origin } from '../workspace/workspaces.ts'
import { SEND_HISTORY, WITH_BASELINE } from './copy.ts'
import { fromBytes, type Operator } from './operator.ts'
import { shownSource } from './projects.ts'

// In the workspace. Commits all that is there through an index of its own, so that the agent's
// branch and index stay as they are. Takes the submodules' commits on stdin, and paths to leave out.
const COMMIT = `cd "./$1"; message=$2; shift 2
  head=$(git rev-parse -q --verify HEAD) || head=
  scratch=$(mktemp -d); trap 'rm -rf "$scratch"' EXIT
  [ ! -f .git/index ] || cp -p .git/index "$scratch/index"
  export GIT_INDEX_FILE="$scratch/index"
  git add -A -- . "$@" </dev/null
  git update-index -z --index-info
  tree=$(git write-tree)
  if [ -z "$head" ]; then [ -n "$(git ls-files)" ] || exit 0
  elif [ "$tree" = "$(git rev-parse "$head^{tree}")" ]; then echo "$head"; exit; fi
  git var GIT_COMMITTER_IDENT >/dev/null 2>&1 || export GIT_AUTHOR_NAME=Postern GIT_COMMITTER_NAME=Postern EMAIL=postern@localhost
  git commit-tree --no-gpg-sign \${head:+-p "$head"} -m "$message" "$tree"`

// In the project. The pack is the agent's word, so every object and link in it is checked.
const HAS_COMMIT = 'cd "./$1"; if git cat-file -e "$2^{commit}" 2>/dev/null; then echo "^$2"; fi'
const TAKE_HISTORY = 'cd "./$1"; git index-pack --stdin --strict >/dev/null'
// No branch is ever moved: it may be checked out, or the user may have built on it.
const ADD_BRANCH = `cd "./$1"; first=postern/$2; n=1
  ! git show-ref -q --verify refs/heads/postern || first=postern-$2
  name=$first
  while git show-ref -q --verify "refs/heads/$name"; do
    [ "$(git rev-parse "refs/heads/$name^{tree}")" != "$(git rev-parse "$3^{tree}")" ] || break
    n=$((n + 1)); name=$first-$n
  done
  git show-ref -q --verify "refs/heads/$name" || git update-ref "refs/heads/$name" "$3^{commit}" ''
  [ -z "$4" ] || git push -q origin "refs/heads/$name"
  echo "$name"; git rev-parse "refs/heads/$name"
  git diff --shortstat --no-ext-diff --no-textconv "\${5:-$(git hash-object -t tree /dev/null)}" "$3" 2>/dev/null || true`

const STAGE = `${WITH_BASELINE}; git add -A; git diff --cached --shortstat refs/baseline`
const SEND_PATCH = `${WITH_BASELINE}
  git diff --cached --binary --no-color --no-ext-diff --no-textconv --src-prefix=a/ --dst-prefix=b/ refs/baseline`
const FREE_NAME =
  'name=$1; n=1; while [ -e "$name.patch" ] || [ -L "$name.patch" ]; do n=$((n + 1)); name=$1-$n; done; printf %s "$name.patch"'
const TAKE_PATCH = 'set -C; cat >"$1"'

const NOTHING = 'This chat has changed nothing, so there is nothing to apply.'

export interface Application {
  operator: Operator
  workspace: Workspace
  origin: Origin
  /** Where the project's files are. */
  folder: string
  message: string
}

/** Brings a chat's work into its project, leaving the checked-out files alone. Says what it did. */
export async function applyWork(work: Application): Promise<string> {
  try {
    return await (work.origin.repositories.length ? asBranches(work) : asPatch(work))
  } catch (error) {
    const { origin } = work
    const cause = oneLine(messageOf(error).replaceAll(origin.source, shownSource(origin)), 500)
    throw new Refusal(
      'unavailable',
      `The work could not be applied, and is still in this chat: ${cause}`,
    )
  }
}

async function asBranches(work: Application): Promise<string> {
  const { workspace, origin, message } = work
  const commits = new Map<string, string>()
  const reports: string[] = []
  // Submodules first, so that the repository around each can point at its new commit.
  for (const repository of origin.repositories.toReversed()) {
    const { prefix, head } = repository
    const inner = origin.repositories.filter((each) => parentOf(each.prefix, origin) === prefix)
    const pathOf = (each: { prefix: string }): string => each.prefix.slice(prefix.length, -1)
    const links = inner
      .filter((each) => each.submodule && commits.has(each.prefix))
      .map((each) => `160000 ${commits.get(each.prefix)}\t${pathOf(each)}\0`)
    const leftOut = inner.map((each) => `:(exclude,literal)${pathOf(each)}`)
    const commit = (
      await runScript(workspace, COMMIT, [prefix, message, ...leftOut], links.join(''))
    ).trim()
    if (!/^[\da-f]*$/.test(commit)) throw new Error('git did not name a commit')
    if (commit) commits.set(prefix, commit)
    if (!commit || commit === head) continue

    const branch = await addBranch(work, prefix, head, commit)
    commits.set(prefix, branch.commit)
    const where = prefix ? `${prefix.slice(0, -1)} in ${origin.name}` : shownSource(origin)
    reports.unshift(
      `The branch ${branch.name} of ${where} has this chat's work: ${branch.summary}.`,
    )
  }
  if (!reports.length) return NOTHING
  return [...reports, 'No checked-out file was touched. Merge it when you are ready.'].join('\n')
}

async function addBranch(
  { operator, workspace, origin, folder }: Application,
  prefix: string,
  base: string,
  commit: string,
): Promise<{ name: string; commit: string; summary: string }> {
  const known = await operator.run(folder, HAS_COMMIT, { args: [prefix, base] })
  const sender = await workspace.spawn(shell(SEND_HISTORY, prefix))
  await pipe(sender, `${commit}\n${known}`, operator.spawn(folder, TAKE_HISTORY, [prefix]))
  const args = [prefix, workspace.id, commit, isGitUrl(origin.source) ? 'push' : '', base]
  const output = await operator.run(folder, ADD_BRANCH, { args, timeoutMs: LONG_MS })
  const [name = '', tip = '', summary = ''] = output.split('\n')
  return { name, commit: tip, summary: summary.trim() || 'no file differs' }
}

function parentOf(prefix: string, { repositories }: Origin): string | undefined {
  return repositories.findLast((each) => each.prefix !== prefix && prefix.startsWith(each.prefix))
    ?.prefix
}

async function asPatch({ operator, workspace, folder }: Application): Promise<string> {
  const summary = (await runScript(workspace, STAGE, [workspace.home])).trim()
  if (!summary) return NOTHING
  const name = fromBytes(
    await operator.run(folder, FREE_NAME, { args: [`postern-${workspace.id}`] }),
  )
  const sender = await workspace.spawn(shell(SEND_PATCH, workspace.home))
  await pipe(sender, '', operator.spawn(folder, TAKE_PATCH, [name]))
  return [
    `${join(folder, name)} has this chat's work: ${oneLine(summary, 200)}.`,
    `No other file was touched. To take it, run this in that folder: git --git-dir=/dev/null apply ${name}`,
  ].join('\n')
}
