import { request } from '../api.ts'
import type { Trust } from '../gateway.ts'

export const PHASES = {
  work: 'Changes',
  fix: 'Fixes',
  answer: 'Answers',
  plan: 'Plans',
  rival: 'Rival plans',
  judge: 'Judging',
  scan: 'Scans',
}
export type Phase = keyof typeof PHASES

export const SCANS = {
  security: 'Security',
  tests: 'Tests',
  dependencies: 'Dependencies',
  docs: 'Documentation',
}

export interface Choice {
  agent?: string
  model?: string
  effort?: string
}

export interface RepoSettings {
  paused: boolean
  label: string
  authors: string[]
  trust?: Trust
  place?: string
  check?: string
  tries: number
  milestones: boolean
  phases: Partial<Record<Phase, Choice>>
  scans: string[]
  scanDays: number
  scanPrompts: Record<string, string | undefined>
  callbacks: { on: string; run: string }[]
}

export interface Repo {
  name: string
  settings: RepoSettings
  problem?: string
}

export interface Job {
  id: string
  repo: string
  name: string
  title: string
  url?: string
  column: string
  status: string
  note?: string
  chat?: string
  pull?: { number: number; url: string }
  usage: { phase: Phase; agent: string; turns: number; credits: number; ms: number }[]
  canRetry: boolean
}

export interface Board {
  jobs: Job[]
  repos: Repo[]
  defaults: RepoSettings
  authors: string[]
  subscriptions: string[]
  fixed: string[]
  places: { key: string; label: string }[]
}

const WORKER = '/api/worker'
const repoPath = (name: string): string => `${WORKER}/repo?${new URLSearchParams({ name })}`

export const workerApi = {
  board: () => request<Board>(WORKER),
  save: (changes: Partial<Pick<Board, 'authors' | 'subscriptions'>>) =>
    request(WORKER, changes, { method: 'PATCH' }),
  saveRepo: (name: string, settings: Partial<RepoSettings>) =>
    request(repoPath(name), settings, { method: 'PUT' }),
  removeRepo: (name: string) => request(repoPath(name), undefined, { method: 'DELETE' }),
  retry: (id: string) => request(`${WORKER}/jobs/${id}/retry`, {}),
}

/** Names as people type them, with commas or spaces between. */
export function namesIn(text = ''): string[] {
  return text.split(/[\s,]+/).filter(Boolean)
}
