import { PROJECT_REFS, Refusal, reveal, fromBytes } from '../../gateway/api.ts'
import { requireResolved } from './changes.ts'
import type { Repository } from './repository.ts'
import { readStatus } from './status.ts'

export const LOG_PAGE = 50

const BRANCHES = `git for-each-ref --sort=-committerdate --count=1000 --format='%(refname)' refs/heads ${PROJECT_REFS}`
const LOG = `git rev-parse -q --verify HEAD >/dev/null || exit 0
  git log -z --encoding=UTF-8 --skip="$1" -n ${LOG_PAGE + 1} --format='%H%n%at%n%an%n%B' HEAD --`
const CHECK_NAME = `git check-ref-format "refs/heads/$1" && [ "$1" != HEAD ] && [ "$1" != @ ]`
const SWITCH = 'git switch -q --no-guess --no-overwrite-ignore "$1"'
const CREATE = 'git switch -q --no-track -c "$1"'
const STOPPED_AT_CONFLICTS = '[ -n "$(git ls-files -u | head -n 1)" ]'
// Those of the files that are there, and that the branch $0 has changed since the two parted.
const IN_THE_WAY = `for file; do
  [ -f "./$file" ] || [ -L "./$file" ] || continue
  git -c core.fsmonitor=false diff --quiet --no-textconv "HEAD...$0" -- "$file" || printf "%s\\n" "$file"
done`
// A merge that is no fast-forward writes over ignored files, whatever it is told.
const MERGE = `identify
  git show-ref -q --verify "$1" || refuse 'There is no such branch.'
  if git rev-parse -q --verify HEAD >/dev/null; then
    git merge-base --is-ancestor "$1" HEAD && { printf nothing; exit; }
    lost=$(git diff -z --name-only --no-renames --diff-filter=A HEAD "$1" -- |
      xargs -0 sh -c '${IN_THE_WAY}' "$1" | head -n 5)
    [ -z "$lost" ] || refuse "The merge would write over files that are not committed: $lost"
  fi
  git merge -q --ff --no-edit --no-autostash --no-overwrite-ignore -m "Merge $2" "$1" >/dev/null ||
    ${STOPPED_AT_CONFLICTS}`
// A commit of which the resolving has left nothing can only be skipped. A rebase does that by itself.
const CONTINUE = `identify; step=--continue
  case $1 in cherry-pick | revert)
    if git diff --cached --quiet; then step=--skip; fi
  esac
  git "$1" $step >&2 || ${STOPPED_AT_CONFLICTS}`
const NOTE_PUSH = `git update-ref "${PROJECT_REFS}$1" "$2" || true`

export interface Commit {
  id: string
  at: number
  author: string
  message: string
}

export async function listBranches(
  repository: Repository,
): Promise<{ own: string[]; project: string[] }> {
  const refs = fromBytes(await repository.read(BRANCHES)).split('\n')
  const under = (start: string): string[] =>
    refs.filter((ref) => ref.startsWith(start)).map((ref) => ref.slice(start.length))
  return { own: under('refs/heads/'), project: under(PROJECT_REFS) }
}

export async function readLog(repository: Repository, skip: number): Promise<Commit[]> {
  const records = fromBytes(await repository.read(LOG, { args: [String(skip)] })).split('\0')
  return records.filter(Boolean).map((record) => {
    const [id = '', at, author = '', ...lines] = record.slice(0, 5000).split('\n')
    const message = reveal(lines.join('\n').trim())
    return { id, at: Number(at) * 1000 || 0, author: reveal(author), message }
  })
}

export async function requireName(repository: Repository, name: string): Promise<void> {
  const refusal = new Refusal(
    'invalid',
    'Git takes no such name for a branch. Use letters, digits, dashes and slashes.',
  )
  if (name.startsWith('-') || name.includes('\0')) throw refusal
  await repository.read(CHECK_NAME, { args: [name] }).catch(() => Promise.reject(refusal))
}

/** Uncommitted changes come along. Where they cannot, git refuses. */
export async function switchTo(
  repository: Repository,
  name: string,
  create: boolean,
): Promise<void> {
  await requireName(repository, name)
  await requireNoOperation(repository)
  await repository.change(create ? CREATE : SWITCH, { args: [name] })
}

/** Returns whether there was anything to merge. It may end in conflicts. */
export async function merge(
  repository: Repository,
  name: string,
  ofProject: boolean,
): Promise<boolean> {
  await requireName(repository, name)
  await requireNoOperation(repository)
  const args = ofProject
    ? [PROJECT_REFS + name, `${name} from the project`]
    : [`refs/heads/${name}`, name]
  return !(await repository.change(MERGE, { args }))
}

/** Ends the merge, rebase or the like that is under way, or takes it a step further. */
export async function conclude(repository: Repository, abort: boolean): Promise<string> {
  const { operation, entries } = await readStatus(repository)
  if (!operation) throw new Refusal('conflict', 'No merge or rebase is under way.')
  if (!abort) requireResolved(entries)
  const script = abort ? 'git "$1" --abort' : CONTINUE
  await repository.change(script, { args: [operation] })
  return operation
}

export async function notePush(
  repository: Repository,
  name: string,
  commit: string,
): Promise<void> {
  await repository.change(NOTE_PUSH, { args: [name, commit] })
}

async function requireNoOperation(repository: Repository): Promise<void> {
  const { operation, entries } = await readStatus(repository)
  if (operation) throw new Refusal('conflict', `Finish or abort the ${operation} first.`)
  requireResolved(entries)
}
