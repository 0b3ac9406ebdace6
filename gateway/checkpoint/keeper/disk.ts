import {
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  type Stats,
} from 'node:fs'
import { onDisk } from './paths.ts'

export const { S_IFDIR: FOLDER, S_IFLNK: LINK, S_IFREG: FILE } = constants
export const UID = process.getuid?.()
export const PERMISSIONS = 0o7777

/** FILE, FOLDER, LINK or something that no checkpoint holds. */
export function kindOf(mode: number): number {
  return mode & constants.S_IFMT
}

export function statsOf(path: string): Stats | undefined {
  return lstatSync(onDisk(path), { throwIfNoEntry: false })
}

/** The result of `work`, or nothing if it fails with one of these error codes. */
export function unless<Result>(codes: string[], work: () => Result): Result | undefined {
  try {
    return work()
  } catch (error) {
    if (codes.includes((error as NodeJS.ErrnoException).code ?? '')) return undefined
    throw error
  }
}

/** Gives the owner permissions that a chmod has taken away, for as long as they are needed. */
export class Loans {
  private readonly modes = new Map<string, number>()

  lend(path: string, { mode, uid }: Stats, bits: number): void {
    if ((mode & bits) === bits || uid !== UID) return
    chmodSync(onDisk(path), (mode & PERMISSIONS) | bits)
    this.endWith(path, mode)
  }

  endWith(path: string, mode: number): void {
    this.modes.set(path, mode)
  }

  forget(path: string): void {
    this.modes.delete(path)
  }

  [Symbol.dispose](): void {
    // The longest first, since a closed folder would bar the way to what is in it.
    for (const [path, mode] of [...this.modes].sort(([one], [other]) => other.length - one.length))
      unless(['ENOENT', 'ENOTDIR', 'EPERM'], () => chmodSync(onDisk(path), mode & PERMISSIONS))
  }
}

/** A file's bytes or a link's target. Nothing, if it has gone or become something else. */
export function contentOf(path: string, mode: number): Buffer | undefined {
  return unless(['ENOENT', 'ENOTDIR', 'ELOOP', 'EINVAL', 'ENXIO'], () => {
    if (kindOf(mode) === LINK) return readlinkSync(onDisk(path), 'buffer')
    const file = openSync(onDisk(path), constants.O_NOFOLLOW | constants.O_NONBLOCK)
    try {
      return fstatSync(file).isFile() ? readFileSync(file) : undefined
    } finally {
      closeSync(file)
    }
  })
}
