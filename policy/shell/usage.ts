import { cite } from '../checks.ts'
import type { Files } from '../files.ts'
import type { Touch } from '../paths.ts'
import type { Sweep } from '../sweeps.ts'

/** What one program would do with its arguments, as far as is known. */
export interface Usage {
  /** It changes nothing, runs nothing, and reads no more than it is said to here. */
  readOnly?: boolean
  /** Whether `touches` is all that its arguments name. If not, each of them may be a path. */
  complete?: boolean
  touches?: Touch[]
  /** Why it may run anything at all. */
  unclear?: string
  /** It runs what it is given. These are the arguments among which that is, from the likeliest. */
  wraps?: string[]
  /** The shell script that it is sure to run. */
  script?: string
  /** The files whose names it prints, which another command could go on to read. */
  names?: Touch[]
  /** The web addresses that its arguments may stand for. */
  addresses?: string[]
  /** The same command without the options that would hide it from a rule. */
  plainly?: string[]
  /** The folder that it moves to before it looks at any path. */
  folder?: string
  /** The absolute paths of files whose past or present content it would print. */
  shows?: (folder: string, files: Files) => Promise<string[]>
}

/** `isPiped` says that its input is sure to be another command's output. */
export type Program = (args: string[], isPiped: boolean) => Usage

export function reads(paths: string[], sweep?: Sweep): Touch[] {
  return paths.map((path) => ({ capability: 'read', path, sweep }))
}

export function writes(paths: string[], sweep?: Sweep): Touch[] {
  return paths.map((path) => ({ capability: 'write', path, sweep }))
}

export function unsure(touches: Touch[]): Touch[] {
  return touches.map((touch) => ({ ...touch, unsure: true }))
}

/** Read-only, unless there is an `unknown` argument. */
export function reading(touches: Touch[], unknown?: string): Usage {
  if (unknown === undefined) return { readOnly: true, complete: true, touches }
  return { touches, unclear: `${cite(unknown)} is not known to be harmless there` }
}

/** The same program under each of several names, which are apart by spaces. */
export function named(names: string, program: Program): [string, Program][] {
  return names.split(/\s+/).map((name) => [name, program])
}
