import { posix } from 'node:path'
import { TooMuch } from '../files.ts'
import { from } from '../paths.ts'
import type { Command } from './syntax.ts'

const MAX_FOLDERS = 32

/** Where a shell may be as it goes through a script. Any `cd` may fail, or be undone by a `)`. */
export class Folders {
  /** Where the command in hand may run. */
  now: string[]
  readonly visited: Set<string>

  constructor(start: string[]) {
    this.now = start
    this.visited = new Set(start)
  }

  /** Only along a chain of `&&` is it sure that each `cd` has worked. */
  reach({ after }: Command): void {
    if (after === ';' || after === '||') this.now = [...this.visited]
  }

  change(targets: string[], command: Command, next: Command | undefined): void {
    // A shell tidies the path first, and follows it as written if that fails.
    const written = this.now.flatMap((folder) => targets.map((target) => from(folder, target)))
    this.now = [...new Set(written.flatMap((path) => [posix.resolve(path), path]))]
    for (const folder of this.now) this.visited.add(folder)
    if (this.visited.size > MAX_FOLDERS) throw new TooMuch('it changes folder too often to follow')

    const mayNotCount = command.after === '||' || command.after === '|' || next?.after === '|'
    if (mayNotCount) this.now = [...this.visited]
  }
}
