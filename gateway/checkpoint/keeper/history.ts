// Which checkpoints are kept. The oldest go when there are too many, or they take too much room.
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { forgetOutside } from './last.ts'
import { git, readNote, STORE, writeNote } from './store.ts'

export interface HistoryLimits {
  checkpoints: number
  /** On disk, for what neither the latest nor the pinned checkpoint holds. */
  historyBytes: number
}

interface History {
  /** The oldest first. */
  ids: string[]
  /** How much has been stored since the room was last measured. */
  addedBytes: number
  /** No longer kept, and not yet freed. */
  dropped: string[]
}

/** However large they are: enough for the last turn and its undo. */
const ALWAYS_KEPT = 4

function readHistory(): History {
  return readNote<History>('history') ?? { ids: [], addedBytes: 0, dropped: [] }
}

/** Makes a checkpoint the latest. */
export function remember(id: string, bytes: number): void {
  const { ids, addedBytes, dropped } = readHistory()
  if (ids.at(-1) === id) return
  const others = (list: string[]): string[] => list.filter((each) => each !== id)
  const history = { ids: [...others(ids), id], dropped: others(dropped) }
  writeNote('history', { ...history, addedBytes: addedBytes + bytes } satisfies History)
}

/** Keeps one checkpoint for good, if it is still there. */
export function pin({ id }: { id: string }): void {
  if (readHistory().ids.includes(id)) writeNote('pinned', [id])
}

function pinned(): string[] {
  return readNote<string[]>('pinned') ?? []
}

export function requireKept(wanted: string[]): void {
  const kept = new Set([...readHistory().ids, ...pinned()])
  if (!wanted.every((id) => kept.has(id)))
    throw new Error('that checkpoint is no longer kept. The oldest are dropped to save space.')
}

export function needsPruning(limits: HistoryLimits): boolean {
  const { ids, addedBytes, dropped } = readHistory()
  return (
    ids.length > limits.checkpoints || addedBytes > limits.historyBytes / 4 || dropped.length > 0
  )
}

/** Drops half at a time, because freeing any writes all the rest anew. */
export function prune(limits: HistoryLimits): void {
  const history = readHistory()
  const { ids, dropped } = history
  const lasting = pinned()
  const andPinned = (some: string[]): string[] => [...new Set([...lasting, ...some])]
  const room = bytesOf(andPinned(ids.slice(-1))) + limits.historyBytes
  const isTooMuch = (): boolean => ids.length > limits.checkpoints || bytesOf(andPinned(ids)) > room
  while (ids.length > ALWAYS_KEPT && isTooMuch())
    dropped.push(...ids.splice(0, Math.min(ids.length >> 1, ids.length - ALWAYS_KEPT)))
  if (dropped.length) {
    // First, so that none is taken for kept if this is cut off.
    writeNote('history', history)
    freeAllBut(andPinned(ids))
    for (const id of dropped) if (!lasting.includes(id)) forgetOutside(id)
  }
  writeNote('history', { ids, addedBytes: 0, dropped: [] } satisfies History)
}

function bytesOf(ids: string[]): number {
  const input = ids.map((id) => `${id}\n`).join('')
  return Number(git(['rev-list', '--objects', '--disk-usage', '--stdin'], { input }).output)
}

function freeAllBut(ids: string[]): void {
  const refs = join(STORE, 'packed-refs')
  writeFileSync(refs, ids.map((id) => `${id} refs/kept/${id}\n`).join(''))
  // The loose objects first, which makes room for the new pack.
  git(['prune'])
  git(['repack', '-adnq', '--window=0', '--no-write-bitmap-index'])
  rmSync(refs)
}
