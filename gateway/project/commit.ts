// Commits all that a workspace's repository holds, through an index of its own, so that the
// agent's branch and index stay as they are.
import type { Workspace } from '../workspace/contract.ts'
import { runScript } from '../workspace/script.ts'

const IN_INDEX = 'cd "./$1"; shift; export GIT_INDEX_FILE="$TMPDIR/postern-apply-index"'

// Lists the repositories inside this one that are no submodules, as a scaffolding tool leaves them.
const BEGIN = `${IN_INDEX}
  rm -f "$GIT_INDEX_FILE" "$GIT_INDEX_FILE.lock"
  [ ! -f .git/index ] || cp -p .git/index "$GIT_INDEX_FILE"
  git config -z -f .gitmodules --get-regexp '\\.path$' || true
  git ls-files -z -o --exclude-standard --stage -c`
const ADD_ALL = `${IN_INDEX}; git add -A -- . "$@" </dev/null; git update-index -z --index-info`
const LIST_INNER = 'cd "./$1"; [ ! -e .git ] || git ls-files -z -c -o --exclude-standard'
const ADD_FILES = `${IN_INDEX}; git update-index --add --remove --replace -z --stdin 2>/dev/null`
const COMMIT = `${IN_INDEX}
  head=$(git rev-parse -q --verify HEAD) || head=
  tree=$(git write-tree)
  echo "$head"
  if [ -z "$head" ]; then [ -n "$(git ls-files)" ] || exit 0
  elif [ "$tree" = "$(git rev-parse "$head^{tree}")" ]; then echo "$head"; exit; fi
  git var GIT_COMMITTER_IDENT >/dev/null 2>&1 ||
    export GIT_AUTHOR_NAME=Postern GIT_COMMITTER_NAME=Postern EMAIL=postern@localhost
  git commit-tree --no-gpg-sign \${head:+-p "$head"} -m "$1" "$tree"`

const ELSEWHERE = `cd "./$1"
  git for-each-ref --no-merged HEAD --format='%(objectname) %(refname:short)' refs/heads refs/stash 2>/dev/null || true`
// The list of what git ignores was written just after the files were copied.
const OVERLOOKED = `cd "./$1"
  git -c core.quotePath=false ls-files -v | sed -n 's/^S //p' | while IFS= read -r file; do
    if [ "$file" -nt .git/info/exclude ]; then printf '%s\\n' "$file"; fi
  done`

export interface Commit {
  commit: string
  /** The agent's own latest commit, which `commit` is or follows. Empty if it has none. */
  own: string
}

/** `inner` are the project's own repositories within, each with the commit to point at, if any. */
export async function commitAll(
  workspace: Workspace,
  prefix: string,
  inner: { path: string; commit?: string }[],
  message: string,
): Promise<Commit | undefined> {
  const run = (script: string, args: string[], input?: string): Promise<string> =>
    runScript(workspace, script, [prefix, ...args], input)
  const listed = (await run(BEGIN, [])).split('\0')
  const declared = listed.flatMap((line) => /^submodule\..*\.path\n(.*)/s.exec(line)?.[1] ?? [])
  const apart = [...inner.map(({ path }) => path), ...declared]
  const strays = listed
    .flatMap((line) => /^160000 \w+ \d\t(.*)|^(.*)\/$/s.exec(line)?.slice(1).join('') ?? [])
    .filter((path) => !apart.includes(path))

  const files = new Map<string, string>()
  for (const path of strays) {
    const inside = await runScript(workspace, LIST_INNER, [prefix + path]).catch(() => '')
    if (inside)
      files.set(
        path,
        inside.replace(/[^\0]+/g, (name) => `${path}/${name}`),
      )
  }
  const leftOut = [
    ...inner.map(({ path }) => path),
    ...strays.filter((path) => files.has(path) || listed.includes(`${path}/`)),
  ]
  const links = inner.map(({ path, commit }) => (commit ? `160000 ${commit}\t${path}\0` : ''))
  await run(
    ADD_ALL,
    leftOut.map((path) => `:(exclude,literal)${path}`),
    links.join(''),
  )
  if (files.size) await run(ADD_FILES, [], [...files.values()].join(''))

  const [own = '', commit = ''] = (await run(COMMIT, [message])).split('\n')
  if (!/^[\da-f]*$/.test(own + commit)) throw new Error('git did not name a commit')
  return commit ? { commit, own } : undefined
}

/** The work that such a commit does not hold. `known` keeps the commits that the project has. */
export async function leftBehind(
  workspace: Workspace,
  prefix: string,
  known: (commits: string[]) => Promise<string[]>,
): Promise<string[]> {
  const refs = [
    ...(await runScript(workspace, ELSEWHERE, [prefix])).matchAll(/^([\da-f]+) (.*)$/gm),
  ]
  const theirs = refs.length ? await known(refs.map(([, commit = '']) => commit)) : []
  const files = (await runScript(workspace, OVERLOOKED, [prefix])).split('\n').filter(Boolean)
  return [
    ...refs
      .filter(([, commit = '']) => !theirs.includes(commit))
      .map(([, , name]) => (name === 'stash' ? 'a stash' : `the branch ${name}`)),
    ...files.map((file) => `a change to ${file}, which git overlooks or keeps in LFS`),
  ]
}
