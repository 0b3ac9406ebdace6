import { unescape } from 'node:querystring'
import { closest } from 'fastest-levenshtein'
import { z } from 'zod'
import { trustLevels } from '../../policy/contract.ts'
import { secret } from './secrets.ts'

export function isGitUrl(source: string): boolean {
  return /^(https?|ssh|git|file):\/\/|^\w[\w.-]*@\w[\w.-]*:/.test(source)
}

export interface Login {
  user: string
  password: string
}

/** A git address without its user and password, and those. */
export function splitLogin(source: string): [address: string, login?: Login] {
  const [, scheme, user = '', password = '', rest] =
    /^(https?:\/\/)([^/:]*)(?::([^/]*))?@(.*)$/s.exec(source) ?? []
  return scheme ? [scheme + rest, { user: unescape(user), password: unescape(password) }] : [source]
}

export const projectName = z.string().regex(/^[\p{L}\p{N}._-]{1,60}$/u)

const projectShape = {
  /** A folder or a git address. */
  source: z.string(),
  setup: z.string().optional(),
  check: z.string().optional(),
  /** Ignored files that workspaces get all the same, as git pathspecs. */
  copy: z.array(z.string()).default([]),
}
const project = z.strictObject(projectShape, {
  error(issue) {
    const [key] = issue.code === 'unrecognized_keys' ? issue.keys : []
    return (
      key && `unknown key "${key}"; the nearest is "${closest(key, Object.keys(projectShape))}"`
    )
  },
})
export type ProjectSettings = z.infer<typeof project>

const people = z
  .array(z.string().regex(/^[a-z][\w-]*:[^\s@]+$/, 'expected channel:id, such as chatapp:42'))
  .default([])

const credits = z.number().min(0).max(1e9)

/** The gateway's own settings. docs/settings.md describes each, and a test holds the two together. */
export const coreSchema = z.object({
  host: z.string().default('127.0.0.1'),
  port: z.int().min(0).max(65_535).default(8080),
  publicUrl: z.url({ protocol: /^https?$/ }).optional(),
  allowedHosts: z.array(z.hostname().toLowerCase()).default([]),
  trustedProxies: z
    .array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'expected an address or a range'))
    .default([]),
  token: secret(z.string().optional()),
  owners: people,
  members: people,
  project: z.string().optional(),
  projects: z.record(projectName, project).default({}),
  reclaimDays: z.number().min(0).default(14),
  retainDays: z.number().min(0).default(0),
  agent: z.string().optional(),
  confine: z.enum(['auto', 'groups', 'bubblewrap', 'none']).default('auto'),
  trust: z.enum(trustLevels).default('edits'),
  remindSeconds: z.number().min(0).max(86_400).default(60),
  chatCredits: credits.default(100),
  personCredits: credits.default(0),
  dayCredits: credits.default(300),
  turnMinutes: z.number().min(0).max(10_000).default(60),
  readable: z.array(z.string().startsWith('/', 'expected an absolute path')).default([]),
  maxAgents: z.int().min(1).default(4),
  idleSeconds: z.number().positive().max(2_000_000).default(900),
  startSeconds: z.number().positive().max(3600).default(90),
  spare: z.boolean().default(true),
  plugins: z.array(z.string()).default([]),
  logLevel: z.enum(['debug', 'info', 'warn', 'error']).default('info'),
})

export type CoreSettings = z.infer<typeof coreSchema>
