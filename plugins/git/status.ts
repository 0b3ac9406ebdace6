import { Refusal, revealName, fromBytes } from '../../gateway/api.ts'
import type { Repository } from './repository.ts'

export const operations = ['merge', 'rebase', 'cherry-pick', 'revert'] as const
export type Operation = (typeof operations)[number]

const STATUS = `at=$(git rev-parse --git-dir)
  if [ -d "$at/rebase-merge" ] || [ -d "$at/rebase-apply" ]; then printf rebase
  elif [ -f "$at/MERGE_HEAD" ]; then printf merge
  elif [ -f "$at/CHERRY_PICK_HEAD" ]; then printf cherry-pick
  elif [ -f "$at/REVERT_HEAD" ]; then printf revert; fi
  printf '\\0'
  git status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=all`

/** How many fields come before the path, for each kind of line. */
const FIELDS: Record<string, number | undefined> = { '1': 8, u: 10, '?': 1 }
const NO_FILE = '000000'

/** A mode and an object's id, as `update-index --index-info` takes them. */
export type Version = `${string} ${string}`

export interface Entry {
  /** As bytes. A repository that git does not track ends in a slash. */
  path: string
  /** Git's letters for the index and for the file. A dot is no change, and `?` is not tracked. */
  staged: string
  unstaged: string
  submodule: boolean
  head?: Version
  conflict?: { ours?: Version; theirs?: Version }
}

export interface Status {
  branch: string | null
  commit: string | null
  operation: Operation | null
  entries: Entry[]
}

export async function readStatus(repository: Repository): Promise<Status> {
  const [first, ...lines] = (await repository.read(STATUS)).split('\0')
  const header = (name: string, none: string): string | null => {
    const start = `# branch.${name} `
    const value = lines.find((line) => line.startsWith(start))?.slice(start.length)
    return value && value !== none ? fromBytes(value) : null
  }
  return {
    branch: header('head', '(detached)'),
    commit: header('oid', '(initial)'),
    operation: operations.find((each) => each === first) ?? null,
    entries: lines.flatMap((line) => entryIn(line) ?? []),
  }
}

function entryIn(line: string): Entry | undefined {
  const words = line.split(' ')
  const [kind = '', letters = '', submodule = ''] = words
  if (!FIELDS[kind]) return undefined
  const path = words.slice(FIELDS[kind]).join(' ')
  if (kind === '?') return { path, staged: '.', unstaged: '?', submodule: path.endsWith('/') }
  const at = (mode: number, id: number): Version => `${words[mode]} ${words[id]}`
  const entry = { path, staged: '.', unstaged: '.', submodule: submodule.startsWith('S') }
  if (kind === '1')
    return { ...entry, staged: letters.charAt(0), unstaged: letters.charAt(1), head: at(3, 6) }
  const [ours, theirs] = [at(4, 8), at(5, 9)].map((each) =>
    each.startsWith(NO_FILE) ? undefined : each,
  )
  return { ...entry, conflict: { ours, theirs } }
}

/** A path as JSON and addresses can carry it, whatever its bytes. */
export function fileIdOf({ path }: Pick<Entry, 'path'>): string {
  return path.replace(
    /[^ -$&-~]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).padStart(2, '0')}`,
  )
}

export function nameOf({ path }: Pick<Entry, 'path'>): string {
  return revealName(fromBytes(path))
}

export function isStaged({ staged }: Entry): boolean {
  return staged !== '.'
}

export function isUnstaged({ unstaged }: Entry): boolean {
  return unstaged !== '.'
}

/** Only what git itself has listed is ever acted on, so no request can name a path elsewhere. */
export function find(entries: Entry[], id: string): Entry | undefined {
  return entries.find((entry) => fileIdOf(entry) === id)
}

export function named(entries: Entry[], id: string): Entry {
  const entry = find(entries, id)
  if (entry) return entry
  throw new Refusal('not_found', 'Git lists no such change. It may have been dealt with already.')
}
