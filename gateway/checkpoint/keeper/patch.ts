import type { Patch } from '../../work/contract.ts'
import { toText } from './paths.ts'

/** As much of one file's diff as is shown. */
export const PATCH_BYTES = 2_000_000

/** Reads git's diff of one file, given as latin1. It has two parts if the file became a link. */
export function patchIn(output: string): Patch {
  const cut = output.length >= PATCH_BYTES
  const kept = cut ? output.slice(0, output.lastIndexOf('\n', PATCH_BYTES)) : output
  const hunks = kept.split('\ndiff --git ').map(hunksOf).filter(Boolean)
  return { patch: toText(hunks.join('\n')), binary: kept.includes('\nBinary files '), cut }
}

export function hunksOf(part = ''): string {
  const start = part.indexOf('\n@@ ')
  return start < 0 ? '' : part.slice(start + 1).replace(/\n$/, '')
}
