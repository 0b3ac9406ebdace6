import { createHash } from 'node:crypto'
import { Refusal, reveal, fromBytes } from '../../gateway/api.ts'
import { REQUIRE_CLEAR_WAY } from './changes.ts'
import { readMarkers, resolved, type Marked, type Side } from './markers.ts'
import type { Repository } from './repository.ts'
import { nameOf, type Entry } from './status.ts'

const TEXT_BYTES = 5_000_000
const CONTEXT_LINES = 3

// Prints the markers' length, each side's last byte, and then the file if it is a plain one.
const READ = `read_path
  git check-attr -z conflict-marker-size -- "$path" | tr '\\0' '\\n' | tail -n 1
  for stage in 2 3; do git cat-file blob ":$stage:$path" 2>/dev/null | tail -c 1 | od -An -tx1 | tr -d ' \\n'; echo; done
  ( ${REQUIRE_CLEAR_WAY} ) 2>/dev/null && [ -f "./$path" ] && [ ! -L "./$path" ] || exit 0
  head -c ${TEXT_BYTES + 1} "./$path"`
const STAGE = 'git update-index --add --remove -- "$path"'
// It arrives whole before the file is touched, and the file keeps its mode.
const WRITE = `read_path; new=$(mktemp); cat >"$new"; cat "$new" >"./$path"; rm "$new"; ${STAGE}`
const TAKE = `read_path
  [ "$2" = submodule ] || { ${REQUIRE_CLEAR_WAY}; }
  if [ -n "$1" ]; then
    printf '%s\\t%s\\0' "$1" "$path" | git update-index -z --index-info
    [ "$2" = submodule ] || git checkout-index -fu -- "$path"
  else
    [ "$2" = submodule ] || rm -f -- "./$path"
    git update-index --force-remove -- "$path"
  fi`

export interface Conflict {
  path: string
  /** Changes with the file. */
  stamp: string
  has: { ours: boolean; theirs: boolean }
  /** Why it has no hunks to choose from, if it has none. */
  whole?: 'deleted' | 'binary' | 'large' | 'unclear' | 'unmarked'
  hunks: { line: number; above: string; ours: string; theirs: string; below: string }[]
}

export type Resolution = Side[] | 'ours' | 'theirs' | 'as-is'

interface Read extends Pick<Conflict, 'stamp' | 'whole'> {
  marked?: Marked
  unended: { ours: boolean; theirs: boolean }
}

export async function showConflict(repository: Repository, entry: Entry): Promise<Conflict> {
  const { stamp, whole, marked: { between = [], hunks = [] } = {} } = await read(repository, entry)
  const around = (place: number): string[] => between[place]?.split(/(?<=\n)/) ?? []
  return {
    path: nameOf(entry),
    stamp,
    has: { ours: !!entry.conflict?.ours, theirs: !!entry.conflict?.theirs },
    whole,
    hunks: hunks.map(({ line, ours, theirs }, place) => ({
      line,
      above: shown(around(place).slice(-CONTEXT_LINES).join('')),
      ours: shown(ours),
      theirs: shown(theirs),
      below: shown(
        around(place + 1)
          .slice(0, CONTEXT_LINES)
          .join(''),
      ),
    })),
  }
}

/** Writes the file and stages it, if it is still as it was shown. */
export async function resolve(
  repository: Repository,
  entry: Entry,
  shownAs: string,
  take: Resolution,
): Promise<void> {
  const { path, conflict, submodule } = entry
  const { stamp, marked, unended } = await read(repository, entry)
  if (stamp !== shownAs)
    throw new Refusal('conflict', 'The file has changed since it was shown. Look at it again.')
  if (Array.isArray(take)) {
    if (take.length !== marked?.hunks.length)
      throw new Refusal('invalid', 'Choose once for each of the file’s conflicts.')
    await repository.change(WRITE, { path, input: resolved(marked, take, unended) })
  } else if (take === 'as-is') {
    if (marked) throw new Refusal('conflict', 'The file still has conflict markers.')
    await repository.change(`read_path; ${STAGE}`, { path })
  } else {
    const args = [conflict?.[take] ?? '', submodule ? 'submodule' : '']
    await repository.change(TAKE, { path, args })
  }
}

async function read(repository: Repository, { path, conflict, submodule }: Entry): Promise<Read> {
  const output = await repository.read(READ, { path })
  const [header = '', size, ourEnd, theirEnd] = /^(.*)\n(.*)\n(.*)\n/.exec(output) ?? []
  const text = output.slice(header.length)
  const facts = {
    stamp: createHash('sha256').update(JSON.stringify(conflict)).update(output).digest('hex'),
    unended: { ours: ourEnd !== '0a', theirs: theirEnd !== '0a' },
  }
  if (!conflict?.ours || !conflict.theirs) return { ...facts, whole: 'deleted' }
  const isLink = [conflict.ours, conflict.theirs].some((side) => side.startsWith('120'))
  if (submodule || isLink || text.includes('\0')) return { ...facts, whole: 'binary' }
  if (text.length > TEXT_BYTES) return { ...facts, whole: 'large' }
  const marked = readMarkers(text, /^[1-9]\d?$/.test(size ?? '') ? Number(size) : 7)
  if (!marked) return { ...facts, whole: 'unclear' }
  return marked.hunks.length ? { ...facts, marked } : { ...facts, whole: 'unmarked' }
}

function shown(bytes: string): string {
  return reveal(
    fromBytes(bytes)
      .replaceAll('\r\n', '\n')
      .replace(/^\ufeff/, ''),
  )
}
