// The one job that writes to the workspace. It runs with the agent's rights and not the keeper's,
// so a link that is planted meanwhile cannot lead it into the checkpoints.
import {
  chmodSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs'
import { kindOf, LINK, Loans, PERMISSIONS, statsOf, unless } from './disk.ts'
import { readBytes, readLine } from './input.ts'
import { foldersOf, onDisk, STAGE } from './paths.ts'
import type { Action } from './plan.ts'
import { versionOf } from './stamps.ts'

const IN_THE_WAY = ['EACCES', 'EPERM', 'EEXIST', 'ENOTEMPTY', 'ENOENT', 'EBUSY', 'EXDEV', 'EROFS']

/** Reads the wanted files from stdin, as `git cat-file --batch` prints them. Returns what it left. */
export function restore({ actions }: { actions: Action[] }): string[] {
  using loans = new Loans()
  loans.lend('.', statSync('.'), 0o700)
  const clear = (): void => rmSync(STAGE, { recursive: true, force: true })
  clear()
  mkdirSync(STAGE, 0o700)
  try {
    // All of them first, so that a full disk changes nothing.
    const staged = new Map(actions.map((action, place) => [action, stage(action, place)]))
    const left = new Set<Action>()
    const attempt = (action: Action, work: () => boolean): void => {
      if (!unless(IN_THE_WAY, () => open(action.path, loans) && work())) left.add(action)
    }
    const inOrder = actions.toSorted((one, other) => (one.path < other.path ? -1 : 1))
    for (const action of inOrder.filter((each) => each.found).toReversed())
      attempt(action, () => makeWay(action, loans))
    for (const action of inOrder.filter((each) => each.wanted && !left.has(each)))
      attempt(action, () => put(action, staged.get(action), loans))
    return [...left]
      .filter(({ found, wanted }) => wanted?.blob || found?.isFolder === false)
      .map(({ path }) => path)
  } finally {
    clear()
  }
}

function stage({ wanted }: Action, place: number): string | undefined {
  if (!wanted?.blob) return undefined
  const [, kind, size] = readLine().split(' ')
  if (kind !== 'blob') throw new Error('a file is missing from the checkpoint')
  const content = readBytes(Number(size) + 1).subarray(0, -1)
  const file = `${STAGE}/${place}`
  if (kindOf(wanted.mode) === LINK) symlinkSync(content, file)
  else {
    writeFileSync(file, content)
    chmodSync(file, wanted.mode & PERMISSIONS)
  }
  return file
}

/** Whether the way to a path leads through folders alone. They are opened to their owner. */
function open(path: string, loans: Loans): boolean {
  for (const folder of foldersOf(path)) {
    const stats = statsOf(folder)
    if (!stats) break
    if (!stats.isDirectory()) return false
    loans.lend(folder, stats, 0o700)
  }
  return true
}

/** Removes what must go, if it is still what the checkpoint holds. */
function makeWay({ path, found, wanted }: Action, loans: Loans): boolean {
  const stats = statsOf(path)
  if (!stats || !found) return !wanted
  if (found.isFolder ? !stats.isDirectory() : found.version !== versionOf(stats)) return false
  if (wanted && found.isFolder === !wanted.blob) return true
  if (found.isFolder) rmdirSync(onDisk(path))
  else unlinkSync(onDisk(path))
  loans.forget(path)
  return true
}

function put({ path, found, wanted }: Action, staged: string | undefined, loans: Loans): boolean {
  const stats = statsOf(path)
  if (stats && !found) return false
  if (staged) renameSync(staged, onDisk(path))
  else {
    if (!stats) mkdirSync(onDisk(path), 0o700)
    else chmodSync(onDisk(path), 0o700)
    loans.endWith(path, wanted?.mode ?? 0)
  }
  return true
}
