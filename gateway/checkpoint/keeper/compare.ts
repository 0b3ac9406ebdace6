import type { FileChange, FileDiff } from '../../chat/events.ts'
import type { Patch, Versions } from '../../work/contract.ts'
import { requireKept } from './history.ts'
import { outsideOf } from './last.ts'
import { hunksOf, PATCH_BYTES, patchIn } from './patch.ts'
import { isWithin, toText } from './paths.ts'
import { git, readPaths } from './store.ts'
import { differing, editTree, pathOf, readDifference, type Entry } from './trees.ts'

export interface Span {
  from: string
  to: string
}

export interface Comparison extends Span {
  before: Map<string, Entry>
  after: Map<string, Entry>
  /** Where they differ, folders included. */
  paths: string[]
  /** What only seems to have been added: it was there before, and ignored. */
  uncovered: string[]
}

/** A change as git tells it, with paths as bytes. */
interface Told extends FileChange {
  /** How many parts it has in a patch. */
  parts: number
}

const KINDS: Record<string, FileChange['change']> = { A: 'added', D: 'deleted', R: 'renamed' }
const HEADER_BYTES = 300
/** Every checkpoint holds it, as its anchors. */
const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391'

/** Two checkpoints, without what has merely come into or gone out of their sight. */
export async function compare({ from, to }: Span): Promise<Comparison> {
  requireKept([from, to])
  const [before, after] = readDifference(from, to)
  const all = differing(before, after)
  const [wasOutside, isOutside, aside] = [outsideOf(from), outsideOf(to), readPaths('aside')]
  const uncovered = all.filter(
    (path) => !before.has(path) && wasOutside(path, !after.get(path)?.blob),
  )
  const dropped = all
    .filter((path) => !after.has(path))
    .filter((path) => isOutside(path, !before.get(path)?.blob) || isWithin(path, aside))
  const without = async (
    id: string,
    tree: Map<string, Entry>,
    paths: string[],
  ): Promise<string> => {
    const edits = paths.map((path) => ({ path, was: tree.get(path)?.mode }))
    for (const path of paths) tree.delete(path)
    return edits.length ? editTree(id, edits) : id
  }
  const span = {
    from: await without(from, before, dropped),
    to: await without(to, after, uncovered),
  }
  const paths = all.filter((path) => before.has(path) || after.has(path))
  return { ...span, before, after, paths, uncovered }
}

function diffTree({ from, to }: Span, flags: string[], maxBytes?: number): string {
  const args = ['diff-tree', '-r', '-M', ...flags, `${from}:files`, `${to}:files`]
  return git(args, { maxBytes }).output
}

/** In git's order, without line counts. */
export function told(span: Span): Told[] {
  const pattern = /:[^\0]* (?:R\d+\0([^\0]+)|(\w))\0([^\0]+)\0/g
  return Array.from(diffTree(span, ['-z']).matchAll(pattern), ([, from, letter = 'R', name]) => ({
    path: pathOf(name ?? ''),
    change: KINDS[letter] ?? 'changed',
    ...(from && { from: pathOf(from) }),
    added: 0,
    removed: 0,
    parts: letter === 'T' ? 2 : 1,
  }))
}

/** With those changes of mode that git does not see, at the end. */
function allTold(comparison: Comparison): Told[] {
  const { before, after, paths } = comparison
  const changes = told(comparison)
  const named = new Set(changes.map(({ path }) => path))
  const rest = paths
    .filter((path) => !named.has(path) && before.get(path)?.blob && after.get(path)?.blob)
    .map((path): Told => ({ path, change: 'changed', added: 0, removed: 0, parts: 0 }))
  return [...changes, ...rest]
}

export async function changes(span: Span): Promise<FileChange[]> {
  return (await versions(span)).map(({ before: _before, after: _after, ...change }) => change)
}

export async function versions(span: Span): Promise<(FileChange & Versions)[]> {
  const comparison = await compare(span)
  const pattern = /([\d-]+)\t([\d-]+)\t(?:\0[^\0]+\0)?[^\0]+\0/g
  const counts = [...diffTree(comparison, ['-z', '--numstat']).matchAll(pattern)]
  return allTold(comparison)
    .map(({ path, change, from }, place) => ({
      path: toText(path),
      change,
      ...(from && { from: toText(from) }),
      added: Number(counts[place]?.[1]) || 0,
      removed: Number(counts[place]?.[2]) || 0,
      before: comparison.before.get(from ?? path)?.blob ?? '',
      after: comparison.after.get(path)?.blob ?? '',
    }))
    .sort((one, other) => (one.path < other.path ? -1 : 1))
}

export async function diffs(
  request: Span & { maxChars: number },
): Promise<{ diffs: FileDiff[]; cut: boolean }> {
  const comparison = await compare(request)
  const files = allTold(comparison)
  // Enough that the characters run out first: a name is in a header four times, and may be quoted.
  const headers = files.reduce(
    (sum, { path, from = '' }) => sum + 2 * (HEADER_BYTES + 16 * (path + from).length),
    0,
  )
  const output = diffTree(comparison, ['-p'], 4 * request.maxChars + headers)
  const parts = toText(output).split('\ndiff --git ').values()
  const shown: FileDiff[] = []
  let room = request.maxChars
  for (const file of files) {
    const path = toText(file.path)
    const patch = Array.from({ length: file.parts }, () => hunksOf(parts.next().value)).join('\n')
    room -= path.length
    if (patch.length > room) {
      const end = patch.lastIndexOf('\n', room)
      if (end > 0) shown.push({ path, patch: patch.slice(0, end) })
      return { diffs: shown, cut: true }
    }
    shown.push({ path, patch })
    room -= patch.length
  }
  return { diffs: shown, cut: false }
}

/** One file's hunks. It takes no longer for being one of many. */
export function patch({ before, after }: Versions): Patch {
  const blobs = [before, after].map((blob) => `${blob || EMPTY_BLOB}^{blob}`)
  return patchIn(git(['diff', ...blobs], { maxBytes: PATCH_BYTES }).output)
}
