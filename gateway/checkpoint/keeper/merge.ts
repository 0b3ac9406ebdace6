import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { FILE, kindOf } from './disk.ts'
import { git, SCRATCH } from './store.ts'
import { readBlob, type Entry } from './trees.ts'

/** `now` without the change from `before` to `after`. Nothing, if the two cannot be told apart. */
export function takeBack(now: Entry, before: Entry, after: Entry): Entry | undefined {
  if ([now, before, after].some(({ mode }) => kindOf(mode) !== FILE)) return undefined
  const mode = now.mode === after.mode ? before.mode : now.mode
  if (now.blob === after.blob) return { mode, blob: before.blob }
  if (before.blob === after.blob || before.blob === now.blob) return { mode, blob: now.blob }

  const files = Object.entries({ now, after, before }).map(([name, { blob }]) => {
    writeFileSync(join(SCRATCH, name), readBlob(blob), 'latin1')
    return join(SCRATCH, name)
  })
  // The status is the number of conflicts, or 255 for a binary file.
  const { output, status } = git(['merge-file', '-p', '-q', ...files], { tolerated: 255 })
  if (status) return undefined
  return { mode, blob: git(['hash-object', '-w', '--stdin'], { input: output }).output.trim() }
}
