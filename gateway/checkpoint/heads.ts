// Which branch and commit a workspace's repositories are on. Were a turn's commits to outlast its
// undo, /apply would deliver in the history what had been taken out of the files.
import type { Workspace } from '../workspace/contract.ts'
import { runScript } from '../workspace/script.ts'
import { prefixesOf, type Origin } from '../workspace/workspaces.ts'

/** A fork's branch is named after its own workspace. No branch's name can hold this mark. */
const OWN_ID = '*'
const HEAD = /^(refs\/heads\/[^\s:]{1,250})?:([\da-f]{40,64})?$/

const HEAD_OF = `head_of() {
    echo "$(git symbolic-ref -q HEAD):$(git rev-parse -q --verify HEAD)"
  }`
const READ = `${HEAD_OF}
  for prefix; do (cd "./$prefix" && [ -e .git ] && head_of) || echo; done`
// No file is touched, and a branch that has moved on since is left alone.
const MOVE = `${HEAD_OF}
  git() { command git -c core.hooksPath=/dev/null -c core.fsmonitor=false "$@"; }
  cd "./$1"; [ -e .git ]; wanted=$2 expected=$3 branch=\${2%:*} commit=\${2#*:}
  [ "$(head_of)" != "$wanted" ] || exit 0
  [ "$(head_of)" = "$expected" ]
  if [ -z "$branch" ]; then git update-ref --no-deref HEAD "$commit"
  elif [ "$branch" != "\${expected%:*}" ]; then
    [ "$(git rev-parse -q --verify "$branch")" = "$commit" ]
    git symbolic-ref HEAD "$branch"
  elif [ -n "$commit" ]; then git update-ref -m 'postern: undo' "$branch" "$commit"
  else git update-ref -d "$branch"; fi
  git reset -q; echo moved`

/** For each repository `<branch>:<commit>`, or nothing where that cannot be told. */
export type Heads = string[]

export interface HeadsReverted {
  moved: boolean
  /** Whether a repository could not be taken back, or is the user's own. */
  stayed: boolean
}

export async function readHeads(workspace: Workspace, origin?: Origin): Promise<Heads> {
  const prefixes = prefixesOf(origin)
  if (!prefixes.length) return []
  const lines = (await runScript(workspace, READ, prefixes).catch(() => '')).split('\n')
  return lines
    .slice(0, prefixes.length)
    .map((line) => (HEAD.test(line) ? line.replace(workspace.id, OWN_ID) : ''))
}

export async function revertHeads(
  workspace: Workspace,
  origin: Origin | undefined,
  steps: { from: Heads; to: Heads }[],
): Promise<HeadsReverted> {
  const result = { moved: false, stayed: false }
  for (const { from, to } of steps) {
    for (const [place, prefix] of prefixesOf(origin).entries()) {
      const heads = [from, to].map((each) => each[place]?.replace(OWN_ID, workspace.id) ?? '')
      if (heads.includes('') || from[place] === to[place]) continue
      const said = origin?.direct
        ? undefined
        : await runScript(workspace, MOVE, [prefix, ...heads]).catch(() => undefined)
      result.moved ||= Boolean(said)
      result.stayed ||= said === undefined
    }
  }
  return result
}
