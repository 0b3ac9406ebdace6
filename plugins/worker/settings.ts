import { z } from 'zod'
import { trustLevels } from '../../gateway/api.ts'

export const phases = ['work', 'fix', 'answer', 'plan', 'rival', 'judge', 'scan'] as const
export type Phase = (typeof phases)[number]

export const scans = ['security', 'tests', 'dependencies', 'docs'] as const
export type Scan = (typeof scans)[number]

const name = z.string().trim().min(1).max(200)

// Forges ignore the case of paths and logins.
export const repoName = name
  .toLowerCase()
  .regex(/^[a-z][\w-]*:[\w.-]+(\/[\w.-]+)+$/, 'expected forge:path, such as gitea:acme/site')

const login = name
  .toLowerCase()
  .overwrite((typed) => typed.replace('@', ''))
  .regex(/^[^\s,]+$/, 'expected one login')

const choice = z.strictObject({
  agent: name.optional(),
  model: name.optional(),
  effort: name.optional(),
})
export type Choice = z.infer<typeof choice>

const callback = z.strictObject({
  on: z.enum(['success', 'failure', 'always']),
  run: z.string().trim().min(1).max(2000).describe('An HTTP address, or else a shell command'),
})

/** What the operator decides about one repository. docs/worker.md describes each key. */
export const repoSettings = z.strictObject({
  paused: z.boolean().default(false),
  label: name.default('postern'),
  authors: z.array(login.regex(/^[^:]+$/, 'expected a login alone, such as octo')).default([]),
  trust: z.enum(trustLevels).optional(),
  place: name.optional(),
  check: z.string().trim().min(1).max(2000).optional(),
  tries: z.int().min(0).max(20).default(3),
  milestones: z.boolean().default(true),
  phases: z.partialRecord(z.enum(phases), choice).default({}),
  scans: z.array(z.enum(scans)).default([]),
  scanDays: z.number().positive().max(365).default(7),
  scanPrompts: z.partialRecord(z.enum(scans), z.string().max(20_000)).default({}),
  callbacks: z.array(callback).max(20).default([]),
})
export type RepoSettings = z.infer<typeof repoSettings>

/** Pausing has a route of its own, so a change that does not mention it leaves it as it is. */
export const repoChange = repoSettings.extend({ paused: z.boolean().optional() })
export type RepoChange = z.infer<typeof repoChange>

export const settings = z.object({
  repos: z.array(repoName).default([]),
  authors: z
    .array(login.regex(/^[a-z][\w-]*:[^:]+$/, 'expected forge:login, such as gitea:octo'))
    .default([]),
  perRepo: z.record(repoName, repoSettings).default({}),
  pollSeconds: z.number().positive().max(3600).default(30),
  atOnce: z.int().min(1).default(2),
  subscriptions: z.array(name).default([]),
  reservePercent: z.number().min(0).max(100).default(5),
})
export type Settings = z.infer<typeof settings>

export function settingsOf({ perRepo }: Settings, repo: string): RepoSettings {
  return perRepo[repo] ?? repoSettings.parse({})
}
