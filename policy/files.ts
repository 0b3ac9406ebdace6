import { posix } from 'node:path'

export interface RealPath {
  /** With no link, `.` or `..` left in it. */
  path: string
  kind: 'file' | 'folder' | 'missing'
}

export interface Listing {
  /** The program's exit status. */
  code: number
  /** What it printed, split at each NUL. */
  entries: string[]
}

/** All that a decision may learn of a workspace. Any member may throw `TooMuch`. */
export interface Files {
  readonly folder: string
  /** Where each path leads, whether or not it exists. Each begins with `/` or `~`. */
  resolve(paths: string[]): Promise<RealPath[]>
  /** What a shell in `folder` would match. `pieces` is the plain text around each `*`. */
  expand(folder: string, pieces: string[]): Promise<string[]>
  /** Runs a program that names files and changes nothing, such as `find`, in `folder`. */
  list(folder: string, program: string[]): Promise<Listing>
}

/** The files are too many, or too slow or odd to look at. Its message ends "It asks because". */
export class TooMuch extends Error {}

/** An empty workspace, for deciding on names alone. */
export const noFiles: Files = {
  folder: '/workspace',
  resolve: async (paths) =>
    paths.map((path) => ({ path: posix.resolve(path.replace(/^~/, '/home')), kind: 'missing' })),
  expand: async () => [],
  list: async () => ({ code: 0, entries: [] }),
}
