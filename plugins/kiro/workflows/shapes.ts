import { z } from 'zod'
import { CONTROLS } from './order.ts'

export const recipe = z.object({
  name: z.string(),
  description: z.string().optional(),
  builtIn: z.boolean(),
  inputs: z.array(z.object({ name: z.string(), required: z.boolean() })),
  problem: z.string().optional(),
})
export const run = z.object({
  id: z.string(),
  name: z.string(),
  /** running, paused, interrupted, completed, failed or aborted. */
  status: z.string(),
  startedAt: z.number(),
})
export const step = z.object({ name: z.string(), status: z.string(), note: z.string().optional() })
export const order = z.union([
  z.strictObject({
    verb: z.literal('run'),
    name: z.string().min(1),
    inputs: z.record(z.string().regex(/^[\w.-]{1,64}$/), z.string()).default({}),
  }),
  z.strictObject({ verb: z.enum(CONTROLS), id: z.string().regex(/^[\w-]+$/) }),
])

export type Recipe = z.infer<typeof recipe>
export type PastRun = z.infer<typeof run>
export type Step = z.infer<typeof step>
