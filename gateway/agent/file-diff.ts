import { structuredPatch } from 'diff'
import type { FileDiff } from '../chat/events.ts'

// Finding the smallest diff is quadratic in the number of changes, and every chat would wait for it.
const MAX_EDITS = 1500

export function fileDiff(path: string, before: string, after: string): FileDiff {
  const options = { context: 3, maxEditLength: MAX_EDITS }
  const hunks = structuredPatch('', '', before, after, '', '', options)?.hunks ?? [
    replaceAll(linesOf(before), linesOf(after)),
  ]
  const patch = hunks.map(({ oldStart, oldLines, newStart, newLines, lines }) =>
    [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`].concat(lines).join('\n'),
  )
  return { path, patch: patch.join('\n') }
}

interface Hunk {
  oldStart: number
  oldLines: number
  newStart: number
  newLines: number
  lines: string[]
}

function replaceAll(before: string[], after: string[]): Hunk {
  const lines = before.map((line) => `-${line}`).concat(after.map((line) => `+${line}`))
  return { oldStart: 1, oldLines: before.length, newStart: 1, newLines: after.length, lines }
}

function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, '').split('\n') : []
}
