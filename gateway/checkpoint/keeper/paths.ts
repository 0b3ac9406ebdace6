// Paths are relative to the workspace's folder. They are bytes held as latin1, so none is altered.

/** Where an undo gathers files before it moves them into place. */
export const STAGE = '.postern-undo'

export function toText(path: string): string {
  return Buffer.from(path, 'latin1').toString()
}

/** As node:fs wants it. A string is quicker, where it means the same. */
export function onDisk(path: string): string | Buffer {
  return /[\x80-\xff]/.test(path) ? Buffer.from(path, 'latin1') : path
}

/** The folders around a path, outermost first. */
export function foldersOf(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))
}

/** Whether it is one of the paths, or lies in one of them. */
export function isWithin(path: string, paths: Set<string>): boolean {
  return paths.has(path) || foldersOf(path).some((folder) => paths.has(folder))
}

export function withFolders(paths: string[]): Set<string> {
  return new Set(paths.flatMap((path) => [...foldersOf(path), path]))
}
