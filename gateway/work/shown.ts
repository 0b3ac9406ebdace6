import { z } from 'zod'
import { shownDiff } from '../cards/reveal.ts'
import type { Patch } from './contract.ts'

export const patchShape = z.object({
  patch: z.string().describe('Unified hunks, with hidden characters spelt out'),
  binary: z.boolean().describe('Or else too large to compare'),
  cut: z.boolean(),
})

export function shownPatch(whole: Patch): Patch {
  return { ...whole, patch: shownDiff({ path: '', patch: whole.patch }).patch }
}
