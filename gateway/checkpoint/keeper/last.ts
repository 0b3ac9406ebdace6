import type { Stats } from 'node:fs'
import { basename } from 'node:path'
import { FOLDER, kindOf, LINK } from './disk.ts'
import type { Rules } from './ignored.ts'
import { foldersOf } from './paths.ts'
import { Stamps, versionOf } from './stamps.ts'
import { addPaths, readNote, readPaths, removeNote } from './store.ts'
import { EMPTY_TREE } from './trees.ts'

/** How the workspace was at the latest checkpoint, so that only what has changed is read. */
export interface Latest {
  id: string
  /** With NULs between. */
  paths: string
  stamps: Float64Array
  listings: Map<string, string>
  /** The mark of each ignored path. */
  ignored: Map<string, string>
  rules: Rules
}

/** Something that is in the workspace now. */
export interface Found {
  path: string
  mode: number
  isFolder: boolean
  stats: Stats
  /** Among the last checkpoint's paths, or -1. */
  place: number
  untouched: boolean
  /** Whether the rules that bear on it are the last checkpoint's. */
  sameRules: boolean
}

const NOTHING: Latest = {
  id: EMPTY_TREE,
  paths: '',
  stamps: new Float64Array(),
  listings: new Map(),
  ignored: new Map(),
  rules: new Map(),
}

/** The latest checkpoint, ready to be asked about. */
export class Last {
  readonly note = readNote<Latest>('latest') ?? NOTHING
  readonly exists = this.note !== NOTHING
  readonly paths = this.note.paths ? this.note.paths.split('\0') : []
  readonly stamps = new Stamps(this.note.stamps)
  private readonly places = new Map<string, number>()
  private readonly marks = new Set(this.note.ignored.values())

  constructor() {
    this.paths.forEach((path, place) => this.places.set(path, place))
  }

  compare(path: string, stats: Stats, sameRules: boolean): Found {
    const kind = kindOf(stats.mode)
    const mode = kind === LINK ? LINK : stats.mode
    const place = this.places.get(path) ?? -1
    const untouched = this.stamps.modeAt(place) === mode && this.stamps.vouchesFor(place, stats)
    return { path, mode, isFolder: kind === FOLDER, stats, place, untouched, sameRules }
  }

  modeOf(path: string): number | undefined {
    return this.stamps.modeAt(this.places.get(path) ?? -1)
  }

  versionOf(path: string): string {
    return this.stamps.versionAt(this.places.get(path) ?? -1)
  }

  ignored({ path, isFolder }: Found): boolean {
    return this.note.ignored.get(path)?.endsWith('/') === isFolder
  }

  /** Whether it is something ignored that has only been moved, as with the folder around it. */
  ignoredElsewhere(found: Found): boolean {
    return this.marks.has(markOf(found))
  }
}

/** Tells a file wherever it is moved, as long as it keeps its name and content. */
export function markOf({ path, stats, isFolder }: Found): string {
  return `${versionOf(stats)} ${basename(path)}${isFolder ? '/' : ''}`
}

/** Tells what existed, and was not covered, at any of the times that a checkpoint was taken. */
export function outsideOf(id: string): (path: string, isFolder: boolean) => boolean {
  const outside = readPaths(`outside-${id}`)
  return (path, isFolder) =>
    outside.has(isFolder ? `${path}/` : path) ||
    foldersOf(path).some((folder) => outside.has(`${folder}/`))
}

export function forgetOutside(id: string): void {
  removeNote(`outside-${id}`)
}

export function addOutside(id: string, found: Found[]): void {
  const paths = found.map(({ path, isFolder }) => (isFolder ? `${path}/` : path))
  addPaths(`outside-${id}`, paths)
}
