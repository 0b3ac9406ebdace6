import { z } from 'zod'
import { phases, repoSettings } from './settings.ts'

/** In the order in which they are taken. */
export const taskKinds = [
  'refuse',
  'doubt',
  'pause',
  'drop',
  'finish',
  'feedback',
  'checks',
  'revert',
  'verify',
  'update',
  'land',
  'propose',
  'question',
  'planning',
  'work',
  'scan',
] as const
export type TaskKind = (typeof taskKinds)[number]

const state = z.enum([
  'open',
  'asked',
  'review',
  'landing',
  'help',
  'elsewhere',
  'held',
  'refused',
  'dropped',
  'done',
])
export type State = z.infer<typeof state>

const spent = z.object({
  phase: z.enum(phases),
  agent: z.string(),
  turns: z.number(),
  credits: z.number(),
  ms: z.number(),
})
export type Spent = z.infer<typeof spent>

export const columns = ['Needs you', 'Working', 'Queued', 'In review', 'Ended'] as const

const shownJob = z.object({
  id: z.string(),
  repo: z.string(),
  name: z.string(),
  title: z.string(),
  url: z.string().optional(),
  state,
  task: z.enum(taskKinds).optional(),
  column: z.enum(columns),
  status: z.string().describe('Its state and task, in words'),
  note: z.string().optional(),
  chat: z.string().optional(),
  pull: z.object({ number: z.number(), url: z.string() }).optional(),
  usage: z.array(spent),
  canRetry: z.boolean(),
})
export type ShownJob = z.infer<typeof shownJob>

export const board = z.object({
  jobs: z.array(shownJob).describe('Those that are queued come in their order'),
  repos: z.array(
    z.object({ name: z.string(), settings: repoSettings, problem: z.string().optional() }),
  ),
  defaults: repoSettings,
  authors: z.array(z.string()),
  subscriptions: z.array(z.string()),
  fixed: z.array(z.string()).describe('The settings that the environment sets'),
  places: z.array(z.object({ key: z.string(), label: z.string() })),
})
export type Board = z.infer<typeof board>
