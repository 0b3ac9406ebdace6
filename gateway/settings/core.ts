import { z } from 'zod'

const people = z
  .array(z.string().regex(/^[a-z][\w-]*:[^\s@]+$/, 'expected channel:id, such as chatapp:42'))
  .default([])

/** The gateway's own settings. docs/settings.md describes each, and a test holds the two together. */
export const coreSchema = z.object({
  host: z.string().default('127.0.0.1'),
  port: z.int().min(0).max(65_535).default(8080),
  publicUrl: z.url({ protocol: /^https?$/ }).optional(),
  token: z.string().optional(),
  owners: people,
  members: people,
  project: z.string().optional(),
  agent: z.string().optional(),
  confine: z.enum(['auto', 'groups', 'bubblewrap', 'none']).default('auto'),
  readable: z.array(z.string().startsWith('/', 'expected an absolute path')).default([]),
  maxAgents: z.int().min(1).default(4),
  idleSeconds: z.number().positive().max(2_000_000).default(900),
  startSeconds: z.number().positive().max(3600).default(90),
  spare: z.boolean().default(true),
  plugins: z.array(z.string()).default([]),
  logLevel: z.enum(['debug', 'info', 'warn', 'error']).default('info'),
})

export type CoreSettings = z.infer<typeof coreSchema>
