// History between a workspace and its project. Only packs and commits' ids cross.
import { isGitUrl } from '../settings/core.ts'
import { shell } from '../workspace/programs.ts'
import { LONG_MS, runScript } from '../workspace/script.ts'
import { pipe } from '../workspace/transfer.ts'
import { PROJECT_REFS } from '../work/contract.ts'
import type { Crossing } from './application.ts'
import { SEND_HISTORY, TAKE_HISTORY } from './copy.ts'
import { fromBytes } from './operator.ts'

const COMMIT = /^[\da-f]{40,64}$/

// In the project. The pack is the agent's word, so every object and link in it is checked.
const TAKE_CHECKED = 'cd "./$1"; git index-pack --stdin --strict >/dev/null'
const KNOWN = `cd "./$1"; git cat-file --batch-check='%(objectname) %(objecttype)'`
const BRANCHES = `git symbolic-ref -q HEAD || echo
  git for-each-ref --format='%(objectname) %(refname) %(symref)' "$1"`
// Unlike update-ref, a fetch moves a branch only forward, and never one that is checked out.
const PUSH_TO_FOLDER = `
  if git symbolic-ref -q "refs/heads/$2" >/dev/null; then echo "$2 is only another name for a branch" >&2; exit 1; fi
  LC_ALL=C git fetch --no-tags --no-prune --no-recurse-submodules --no-write-fetch-head \\
    --no-auto-maintenance . "$1:refs/heads/$2"`
const PUSH_TO_ADDRESS = `export GIT_HTTP_LOW_SPEED_LIMIT=1 GIT_HTTP_LOW_SPEED_TIME=60
  LC_ALL=C git push --no-follow-tags --no-recurse-submodules origin "$1:refs/heads/$2"`

// In the workspace.
const TIPS = `git for-each-ref --format='%(objectname)' refs/heads refs/remotes`
const SET_REFS = `update() { git -c core.hooksPath=/dev/null update-ref --no-deref --stdin; }
  git for-each-ref --format='delete %(refname)' "$1" | update
  update`

/** Those of the commits that the project has. */
export async function known(
  { operator, folder }: Crossing,
  prefix: string,
  commits: string[],
): Promise<string[]> {
  const input = lines(commits.filter((commit) => COMMIT.test(commit)))
  const output = await operator.run(folder, KNOWN, { args: [prefix], input })
  return output.match(/^\w+(?= commit$)/gm) ?? []
}

/** Gives the project a commit, without the history of those that it `has`. No ref changes. */
export async function sendToProject(
  { operator, workspace, folder }: Crossing,
  prefix: string,
  commit: string,
  has: string[],
): Promise<void> {
  const sender = await workspace.spawn(shell(SEND_HISTORY, prefix))
  await pipe(sender, revisions([commit], has), operator.spawn(folder, TAKE_CHECKED, [prefix]))
}

/** Copies the project's branches to refs under `into`. Returns the one that the project is on, if any. */
export async function fetchBranches(
  crossing: Crossing,
  into = PROJECT_REFS,
): Promise<string | undefined> {
  const { operator, workspace, project, folder } = crossing
  const under = isGitUrl(project.source) ? 'refs/remotes/origin/' : 'refs/heads/'
  const [head = '', ...listed] = (await operator.run(folder, BRANCHES, { args: [under] })).split(
    '\n',
  )
  const branches = listed.flatMap((line) => {
    const [commit = '', ref = '', alias] = line.split(' ')
    return ref && !alias ? { commit, name: ref.slice(under.length) } : []
  })
  const has = new Set(await inCommon(crossing))
  const wanted = branches.map(({ commit }) => commit).filter((commit) => !has.has(commit))
  if (wanted.length) {
    const taker = await workspace.spawn(shell(TAKE_HISTORY, ''))
    await pipe(operator.spawn(folder, SEND_HISTORY, ['']), revisions(wanted, [...has]), taker)
  }
  const updates = lines(branches.map(({ commit, name }) => `update ${into}${name} ${commit}`))
  await runScript(workspace, SET_REFS, [into], Buffer.from(updates, 'latin1'))
  return fromBytes(head).replace('refs/heads/', '') || undefined
}

/** Makes a branch of the project, or moves it forward. Throws git's words if that would take more. */
export async function pushBranch(
  crossing: Crossing,
  commit: string,
  branch: string,
): Promise<void> {
  const { operator, project, folder } = crossing
  if (!COMMIT.test(commit)) throw new Error('git did not name a commit')
  await operator.run(folder, 'git check-ref-format "refs/heads/$1"', { args: [branch] })
  const has = await inCommon(crossing)
  if (!has.includes(commit)) await sendToProject(crossing, '', commit, has)
  const script = isGitUrl(project.source) ? PUSH_TO_ADDRESS : PUSH_TO_FOLDER
  await operator.reach(project, folder, script, { args: [commit, branch], timeoutMs: LONG_MS })
}

async function inCommon(crossing: Crossing): Promise<string[]> {
  const tips = (await runScript(crossing.workspace, TIPS)).split('\n')
  return known(crossing, '', [...new Set([crossing.origin.repositories[0]?.head ?? '', ...tips])])
}

function revisions(wanted: string[], unwanted: string[]): string {
  return lines([...wanted, ...unwanted.map((commit) => `^${commit}`)])
}

function lines(all: string[]): string {
  return all.map((line) => `${line}\n`).join('')
}
