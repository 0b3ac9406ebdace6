import { z } from 'zod'

export const base = z.object({
  name: z.string(),
  id: z.string(),
  path: z.string().optional(),
  items: z.number(),
  indexing: z.boolean(),
  /** In Kiro's own words. */
  progress: z.string().optional(),
  percent: z.number().optional(),
})
export const name = z.string().trim().min(1).max(200)
export const change = z.enum(['update', 'remove', 'cancel'])
export const DEED = 'change knowledge bases'

export type Base = z.infer<typeof base>
export type Change = z.infer<typeof change>
