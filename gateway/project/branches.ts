import { isGitUrl } from '../settings/core.ts'
import { oneLine } from '../text.ts'
import { shell } from '../workspace/programs.ts'
import { LONG_MS } from '../workspace/script.ts'
import type { Application } from './application.ts'
import { commitAll, leftBehind, type Commit } from './commit.ts'
import { known, sendToProject } from './exchange.ts'

// No branch is ever moved: it may be checked out, or the user may have built on it.
const ADD_BRANCH = `cd "./$1"; id=$2 commit=$3 own=$4 base=$5 push=$6
  has() { git show-ref -q --verify "refs/heads/$1"; }
  first=postern/$id; ! has postern || first=postern-$id
  name=$first n=1
  while has "$name" || [ -n "$push" -a -n "$(git for-each-ref "refs/remotes/origin/$name")" ]; do
    if has "$name" && [ "$(git rev-parse "refs/heads/$name^{tree}")" = "$(git rev-parse "$commit^{tree}")" ] &&
      { [ -z "$own" ] || git merge-base --is-ancestor "$own" "refs/heads/$name"; }; then break; fi
    n=$((n + 1)); name=$first-$n
  done
  has "$name" || git update-ref "refs/heads/$name" "$commit^{commit}" ''
  [ -z "$push" ] || git push -q origin "refs/heads/$name"
  echo "$name"; git rev-parse "refs/heads/$name"
  git diff --shortstat --no-ext-diff --no-textconv "\${base:-$(git hash-object -t tree /dev/null)}" "$commit" 2>/dev/null || true`

/** Gives each repository that has changed a new branch. Returns a line for each, and for what stayed. */
export async function asBranches(work: Application): Promise<{ done: string[]; left: string[] }> {
  const { workspace, origin } = work
  const commits = new Map<string, string>()
  const [done, left]: [string[], string[]] = [[], []]
  const exists = async (prefix: string): Promise<boolean> =>
    (await workspace.run(shell('[ -e "./$1.git" ]', prefix))).code === 0
  if (!(await exists(''))) throw new Error('the workspace has lost its .git folder')
  const repositories = []
  for (const each of origin.repositories) if (await exists(each.prefix)) repositories.push(each)
  const prefixes = repositories.map(({ prefix }) => prefix)

  // Submodules first, so that the repository around each can point at its new commit.
  for (const { prefix, head } of repositories.toReversed()) {
    const inner = repositories
      .filter(
        (each) =>
          prefixes.findLast((outer) => outer !== each.prefix && each.prefix.startsWith(outer)) ===
          prefix,
      )
      .map((each) => ({
        path: each.prefix.slice(prefix.length, -1),
        commit: each.submodule ? commits.get(each.prefix) : undefined,
      }))
    const made = await commitAll(workspace, prefix, inner, work.message)
    if (made) commits.set(prefix, made.commit)
    if (made && made.commit !== head) {
      const branch = await addBranch(work, prefix, head, made)
      commits.set(prefix, branch.commit)
      const where = prefix ? `${prefix.slice(0, -1)} in ${origin.name}` : origin.source
      done.unshift(`The branch ${branch.name} of ${where} has this chat's work: ${branch.summary}.`)
    }
    const rest = await leftBehind(workspace, prefix, (tips) => known(work, prefix, tips))
    left.push(...rest.map((what) => oneLine(prefix ? `${what} in ${prefix}` : what, 200)))
  }
  if (done.length) done.push('No checked-out file was touched. Merge it when you are ready.')
  return { done, left }
}

async function addBranch(
  work: Application,
  prefix: string,
  base: string,
  { commit, own }: Commit,
): Promise<{ name: string; commit: string; summary: string }> {
  const { operator, workspace, project, folder } = work
  await sendToProject(work, prefix, commit, await known(work, prefix, [base]))
  const args = [prefix, workspace.id, commit, own, base, isGitUrl(project.source) ? 'push' : '']
  const output = await operator.reach(project, folder, ADD_BRANCH, { args, timeoutMs: LONG_MS })
  const [name = '', tip = '', summary = ''] = output.split('\n')
  return { name, commit: tip, summary: summary.trim() || 'no file differs' }
}
