import { compare, told, type Comparison, type Span } from './compare.ts'
import { Last } from './last.ts'
import { takeBack } from './merge.ts'
import { foldersOf, isWithin, toText } from './paths.ts'
import { take, type TakeRequest } from './take.ts'
import { differing, isSame, readTree, type Entry } from './trees.ts'

export interface Step extends Span {
  only?: string[]
}

/** One path's part in an undo. */
export interface Action {
  path: string
  /** What the checkpoint saw there. If anything else is found, it is left alone. */
  found?: { isFolder: boolean; version: string }
  wanted?: Entry
}

export interface Plan {
  before: string
  actions: Action[]
  kept: string[]
  released: string[]
}

/** Works out what the workspace must become, without touching it. */
export async function plan(request: TakeRequest & { steps: Step[] }): Promise<Plan> {
  const before = await take(request)
  const [present, last] = [readTree(before), new Last()]
  const draft = new Draft(present, new Set(last.note.ignored.keys()))
  let released: string[] = []
  for (const step of request.steps) {
    const comparison = await compare(step)
    draft.revert(comparison, step.only && new Set(step.only))
    released = released.concat(comparison.uncovered)
  }
  const actions = differing(present, draft.entries).map((path) => {
    const entry = present.get(path)
    const found = entry && { isFolder: !entry.blob, version: last.versionOf(path) }
    return { path, found, wanted: draft.entries.get(path) }
  })
  return { before, actions, kept: [...draft.kept], released }
}

/** A file that a step changed: where it was, and where it then went. Either may be missing. */
interface Move {
  source?: string
  target?: string
}

/** The workspace as it would be after the steps so far. */
class Draft {
  readonly entries: Map<string, Entry>
  readonly kept = new Set<string>()
  private readonly outside: Set<string>
  /** How many things each folder holds directly, covered or not. */
  private readonly sizes = new Map<string, number>()

  constructor(present: Map<string, Entry>, outside: Set<string>) {
    this.entries = new Map(present)
    this.outside = outside
    for (const path of [...present.keys(), ...outside]) this.resize(path, 1)
  }

  revert(comparison: Comparison, only?: Set<string>): void {
    const { before, after, paths } = comparison
    const moves = movesOf(comparison).filter(
      ({ source, target }) => !only || only.has(toText(target ?? source ?? '')),
    )
    const around = new Set(
      moves.flatMap(({ source = '', target = '' }) => [source, target].flatMap(withItsFolders)),
    )
    const folders = paths.filter((path) => !only || around.has(path)).sort()

    // First all that goes, since a file may come back where a folder now is, or the other way round.
    const returning = moves.flatMap((move) => this.lift(move, comparison) ?? [])
    for (const path of folders.toReversed()) {
      const added = isFolder(after.get(path)) && !isFolder(before.get(path))
      if (added && isFolder(this.entries.get(path)) && !this.sizes.get(path)) this.set(path)
    }
    for (const path of folders) {
      const entry = before.get(path)
      if (!isFolder(entry)) continue
      if (!isFolder(after.get(path))) this.place(path, entry, before)
      else if (isSame(this.entries.get(path), after.get(path))) this.set(path, entry)
    }
    for (const { source, entry, target, lifted } of returning) {
      if (this.place(source, entry, before)) continue
      this.kept.add(target ?? source)
      if (target && lifted) this.putBack(target, lifted, after)
    }
  }

  /** Takes away what a move has made, and returns what is to come back in its stead. */
  private lift(
    { source, target }: Move,
    { before, after }: Comparison,
  ): (Move & { source: string; entry: Entry; lifted?: Entry }) | undefined {
    const [was, became] = [before.get(source ?? ''), after.get(target ?? '')]
    const now = this.entries.get(target ?? '')
    if (isSame(this.entries.get(source ?? ''), was) && (source === target || !now?.blob)) {
      this.kept.delete(target ?? source ?? '')
      return undefined
    }
    if (!target || !became) return source && was ? { source, entry: was } : undefined

    const untouched = was ? isSame(now, became) : now?.blob === became.blob
    const entry = untouched ? was : now && was && takeBack(now, was, became)
    if (this.kept.has(target) || !(untouched || entry)) return void this.kept.add(target)
    this.set(target)
    return source && entry ? { source, entry, target, lifted: now } : undefined
  }

  /** Puts an entry where nothing is, making the folders that it needs as `model` has them. */
  private place(path: string, entry: Entry, model: Map<string, Entry>): boolean {
    if (this.entries.has(path)) return isSame(this.entries.get(path), entry)
    const folders = foldersOf(path)
    if (isWithin(path, this.outside) || folders.some((each) => this.entries.get(each)?.blob))
      return false
    for (const folder of folders) if (!this.entries.has(folder)) this.set(folder, model.get(folder))
    this.set(path, entry)
    return true
  }

  /** A file whose old name is taken stays, even if that undoes what has been put in its way. */
  private putBack(path: string, entry: Entry, model: Map<string, Entry>): void {
    if (this.place(path, entry, model)) return
    const inTheWay = (other: string): boolean =>
      `${other}/`.startsWith(`${path}/`) || path.startsWith(`${other}/`)
    for (const [other, { blob }] of this.entries) {
      if (!inTheWay(other) || (!blob && path.startsWith(`${other}/`))) continue
      if (blob) this.kept.add(other)
      this.set(other)
    }
    this.place(path, entry, model)
  }

  private set(path: string, entry?: Entry): void {
    this.resize(path, Number(Boolean(entry)) - Number(this.entries.has(path)))
    if (entry) this.entries.set(path, entry)
    else this.entries.delete(path)
  }

  private resize(path: string, by: number): void {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf('/')))
    this.sizes.set(folder, (this.sizes.get(folder) ?? 0) + by)
  }
}

function isFolder(entry: Entry | undefined): entry is Entry & { blob: '' } {
  return entry?.blob === ''
}

function withItsFolders(path: string): string[] {
  return [...foldersOf(path), path]
}

function movesOf(comparison: Comparison): Move[] {
  const { before, after, paths } = comparison
  const renames = told(comparison).flatMap(({ from, path }) =>
    from ? [{ source: from, target: path }] : [],
  )
  const renamed = new Set(renames.flatMap(({ source, target }) => [source, target]))
  const others = paths
    .filter((path) => !renamed.has(path))
    .map((path) => ({
      source: before.get(path)?.blob ? path : undefined,
      target: after.get(path)?.blob ? path : undefined,
    }))
  return [...renames, ...others.filter(({ source, target }) => source ?? target)]
}
