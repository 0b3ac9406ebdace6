import { z } from 'zod'
import { trustLevels } from '../../gateway/api.ts'

/** What an owner decides about a schedule. Whatever is left out is as for any new chat. */
export const plan = z.strictObject({
  text: z.string().trim().min(1).max(20_000).describe('A prompt, /workflow or /goal'),
  cron: z
    .string()
    .max(200)
    .optional()
    .describe('With none, only its webhook or a person starts it'),
  zone: z.string().max(100).optional(),
  place: z.string().optional(),
  project: z.string().optional(),
  agent: z.string().optional(),
  trust: z.enum(trustLevels).optional(),
})
export type Plan = z.infer<typeof plan>

const run = z.object({
  chat: z.string().nullable(),
  cause: z.enum(['time', 'webhook', 'person']),
  startedAt: z.number(),
  outcome: z.string().nullable().describe('None while it runs'),
  reason: z.string().nullable(),
})
export type ShownRun = z.infer<typeof run>

export const shownSchedule = z.object({
  ...plan.shape,
  id: z.string(),
  zone: z.string(),
  paused: z.boolean(),
  wanted: z.boolean().describe('Whether a start waits for the running one to end'),
  hasWebhook: z.boolean(),
  nextAt: z.number().nullable().describe('In the past while it waits for its last run to end'),
  runs: z.array(run).describe('The latest first'),
})
export type ShownSchedule = z.infer<typeof shownSchedule>
