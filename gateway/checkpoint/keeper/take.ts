import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { contentOf, Loans } from './disk.ts'
import { remember } from './history.ts'
import { addOutside, Last, markOf, type Found, type Latest } from './last.ts'
import { withFolders } from './paths.ts'
import { PastLimit, Scan, type Cover, type Limits } from './scan.ts'
import { Stamps } from './stamps.ts'
import { createStore, readNote, STORE, writeNote } from './store.ts'
import { editTree, type Edit } from './trees.ts'

/** What the project's own git said before any turn could change it. */
export interface Seed {
  tracked: string[]
  excludes: string
}

export interface TakeRequest {
  limits: Limits
  apart?: string
  /** The names of folders that may become ignored at once. */
  rebuildable: string[]
  /** For a workspace's first checkpoint. */
  seed?: Seed
  /** After an undo: what it has put back, and what it has found to be none of its business. */
  restored?: string[]
  released?: string[]
}

export async function take(request: TakeRequest): Promise<string> {
  if (request.seed) plant(request.seed)
  const covers = coversFor(request, new Last())
  for (;;) {
    try {
      return await takeWith(covers.shift() as Cover)
    } catch (error) {
      if (!(error instanceof PastLimit) || !covers.length) throw error
    }
  }
}

function plant({ tracked, excludes }: Seed): void {
  createStore()
  mkdirSync(join(STORE, 'info'), { recursive: true })
  writeFileSync(join(STORE, 'info/exclude'), excludes, 'latin1')
  writeNote('tracked', tracked)
}

/**
 * The widest first. Ignoring a file must not hide what a turn did to it, but it must remain the
 * cure for a workspace that is past a limit.
 */
function coversFor(request: TakeRequest, last: Last): Cover[] {
  const released = new Set(request.released)
  const restored = withFolders(request.restored ?? request.seed?.tracked ?? [])
  let tracked: Set<string> | undefined
  const byRules: Cover = {
    limits: request.limits,
    apart: request.apart,
    last,
    isHeld: () => false,
    isTracked: () => false,
    mayBeHidden: () => false,
  }
  const asBefore: Cover = {
    ...byRules,
    isHeld: ({ path, place }) => (place >= 0 && !released.has(path)) || restored.has(path),
    isTracked: (path) => (tracked ??= withFolders(readNote<string[]>('tracked') ?? [])).has(path),
  }
  const mayBeHidden = (found: Found): boolean =>
    last.exists &&
    !last.ignored(found) &&
    !last.ignoredElsewhere(found) &&
    !released.has(found.path) &&
    !(found.isFolder && request.rebuildable.includes(basename(found.path)))
  return [{ ...asBefore, mayBeHidden }, asBefore, byRules]
}

async function takeWith(cover: Cover): Promise<string> {
  const { last } = cover
  using loans = new Loans()
  const began = Date.now()
  const [paths, stamps]: [string[], Stamps] = [[], new Stamps()]
  const record = ({ path, mode, stats }: Found): void =>
    stamps.set(paths.push(path) - 1, mode, stats, began)
  const changed: Found[] = []
  const seen = new Uint8Array(last.paths.length)
  let stale = !last.exists
  const scan = new Scan(cover, loans, (found) => {
    const { place, mode, isFolder, untouched } = found
    if (untouched || (isFolder && last.stamps.modeAt(place) === mode)) record(found)
    else changed.push(found)
    stale ||= !untouched
    seen[place] = 1
  })
  const gone = last.paths.filter((_, place) => !seen[place])

  function* edits(): Generator<Edit> {
    for (const path of gone) yield { path, was: last.modeOf(path) }
    for (const found of changed) {
      const { path, mode, isFolder } = found
      const content = isFolder ? undefined : contentOf(path, mode)
      const exists = isFolder || content !== undefined
      if (exists) record(found)
      yield { path, mode: exists ? mode : undefined, content, was: last.modeOf(path) }
    }
  }
  const edited = gone.length > 0 || changed.length > 0 || !last.exists
  const id = edited ? await editTree(last.note.id, edits()) : last.note.id
  remember(
    id,
    changed.reduce((sum, { stats }) => sum + stats.size, 0),
  )
  // An ignored file that has moved into sight was not made by the turn, and has no other copy.
  const arrived = changed.filter((found) => found.place < 0 && last.ignoredElsewhere(found))
  addOutside(last.note.id, arrived)
  addOutside(id, [...scan.unreadable, ...scan.ignored])

  const ignored = new Map(scan.ignored.map((found) => [found.path, markOf(found)]))
  const { rules, listings } = scan
  const sameSight = isDeepStrictEqual([ignored, rules], [last.note.ignored, last.note.rules])
  if (stale || edited || !sameSight) {
    const held = { paths: paths.join('\0'), stamps: stamps.first(paths.length) }
    writeNote('latest', { id, ...held, listings, ignored, rules } satisfies Latest)
  }
  return id
}
