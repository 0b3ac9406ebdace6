import { PATCH_BYTES, patchIn, Refusal, type Patch, toBytes } from '../../gateway/api.ts'
import type { Repository } from './repository.ts'
import { isStaged, isUnstaged, named, nameOf, readStatus, type Entry } from './status.ts'

const STAGED_MB = 100

const DIFF = `read_path; side=$1
  if [ "$side" != staged ] && [ -n "$(find "./$path" -prune -size +16384k 2>/dev/null)" ]; then
    printf '\\nBinary files differ'; exit
  fi
  case $side in
    staged) set -- --cached -- "$path" ;;
    new) set -- --no-index -- /dev/null "./$path" ;;
    *) set -- -- "$path" ;;
  esac
  if [ "$side" = new ] && [ -L "./$path" ]; then
    printf '\\n@@ -0,0 +1 @@\\n'; readlink "./$path" | sed 's/^/+/'; exit
  fi
  git diff --no-color --no-ext-diff --no-textconv --no-renames --submodule=short "$@" | head -c ${PATCH_BYTES}`
const TOO_LARGE = `xargs -0 sh -c 'find "$@" -prune -size +${STAGED_MB * 1024}k -print0' sh 2>/dev/null || true`
const STAGE = 'git update-index --add --remove --replace -z --stdin'
// Apart, because the other way fails where a link has taken the place of a folder.
const STAGE_DELETED = 'git update-index --force-remove -z --stdin'
const UNSTAGE =
  'git update-index -z --index-info; git update-index -q --unmerged --refresh >/dev/null || true'

/** To put a file back, git would remove whatever stands in its place, or in that of its folders. */
export const REQUIRE_CLEAR_WAY = `
  [ ! -d "./$path" ] || [ -L "./$path" ] || refuse 'A folder has taken this file’s place. Move it first.'
  above=./$path
  while above=\${above%/*}; [ "$above" != . ]; do
    if [ -L "$above" ] || { [ -e "$above" ] && [ ! -d "$above" ]; }; then
      refuse 'A file or a link has taken the place of its folder. Move that first.'
    fi
  done`
const DISCARD = `read_path; ${REQUIRE_CLEAR_WAY}
  case $1 in
    '?') rm -- "./$path" ;;
    A) git rm -qf -- "$path" ;;
    *) git checkout-index -fu -- "$path" ;;
  esac`
const COMMIT = 'identify; git commit -q --cleanup=whitespace -F -'

export async function diffOf(
  repository: Repository,
  entry: Entry,
  staged: boolean,
): Promise<Patch> {
  const side = staged ? 'staged' : entry.unstaged === '?' ? 'new' : 'unstaged'
  return patchIn(await repository.read(DIFF, { args: [side], path: entry.path }))
}

/** One file, or else all. A conflict is never among them. */
export async function stage(repository: Repository, id?: string): Promise<void> {
  const changed = (await readStatus(repository)).entries.filter(isUnstaged)
  const isApart = ({ path }: Entry): boolean => path.endsWith('/')
  const chosen = id === undefined ? changed.filter((each) => !isApart(each)) : [named(changed, id)]
  if (chosen.some(isApart))
    throw new Refusal(
      'conflict',
      'That is a repository of its own. Remove its .git in a terminal to stage its files.',
    )
  const listOf = (gone: boolean): string =>
    chosen
      .flatMap(({ path, unstaged }) => ((unstaged === 'D') === gone ? `./${path}\0` : []))
      .join('')
  const [input, deleted] = [listOf(false), listOf(true)]
  const [large] = (input && (await repository.read(TOO_LARGE, { input }))).split('\0')
  if (large) {
    const name = nameOf({ path: large.slice(2) })
    const cure = 'Add it to .gitignore, or stage it in a terminal.'
    throw new Refusal(
      'too_large',
      `${name} is over ${STAGED_MB} MB, so nothing was staged. ${cure}`,
    )
  }
  if (deleted) await repository.change(STAGE_DELETED, { input: deleted })
  if (input) await repository.change(STAGE, { input })
}

export async function unstage(repository: Repository, id?: string): Promise<void> {
  const staged = (await readStatus(repository)).entries.filter(isStaged)
  const chosen = id === undefined ? staged : [named(staged, id)]
  const input = chosen.map(({ head, path }) => `${head}\t${path}\0`).join('')
  await repository.change(UNSTAGE, { input })
}

/** Drops what is not staged of one file. Returns its name. */
export async function discard(repository: Repository, id: string): Promise<string> {
  const entry = named((await readStatus(repository)).entries.filter(isUnstaged), id)
  if (entry.submodule)
    throw new Refusal(
      'conflict',
      'That is a repository of its own, and is not discarded from here.',
    )
  await repository.change(DISCARD, { args: [entry.unstaged], path: entry.path })
  return nameOf(entry)
}

export async function commit(repository: Repository, message: string): Promise<void> {
  const { entries, operation } = await readStatus(repository)
  requireResolved(entries)
  if (!entries.some(isStaged) && operation !== 'merge')
    throw new Refusal('conflict', 'Nothing is staged.')
  await repository.change(COMMIT, { input: toBytes(message) })
}

export function requireResolved(entries: Entry[]): void {
  if (entries.some(({ conflict }) => conflict))
    throw new Refusal('conflict', 'Resolve the conflicts first.')
}
