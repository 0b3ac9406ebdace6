import { request } from '../api.ts'

/** A forge may be slow, and a clone slower. */
const PATIENT = { ms: 30 * 60_000 }

export interface Forge {
  name: string
  label: string
  connected: boolean
  url?: string
  fixed: boolean
  rights: string
  canSignIn: boolean
  code?: { text: string; url: string }
  problem?: string
}

export interface RepoName {
  forge: string
  path: string
}

export interface Repository {
  path: string
  defaultBranch: string
  private: boolean
  project?: string
}

export interface Pull {
  number: number
  url: string
  title: string
  author: string
  draft: boolean
  branch: string
  base: string
  head: string
}

export interface CheckedPull extends Pull {
  mergeability: 'clean' | 'conflicts' | 'unknown'
  checks: { name: string; state: 'pending' | 'passed' | 'failed' }[]
  checked: 'none' | 'pending' | 'passed' | 'failed'
}

export interface Holdings {
  login: string
  repositories: Repository[]
}

export interface OpenPulls {
  repository: Repository
  pulls: Pull[]
}

const at = (forge: string): string => `/api/forges/${encodeURIComponent(forge)}`

function read<Result>({ forge, path }: RepoName, what: string): Promise<Result> {
  return request(`${at(forge)}/${what}?${new URLSearchParams({ path })}`, undefined, PATIENT)
}

function write<Result>({ forge, path }: RepoName, what: string, fields = {}): Promise<Result> {
  return request(`${at(forge)}/${what}`, { path, ...fields }, PATIENT)
}

export const forgesApi = {
  list: async () => (await request<{ forges: Forge[] }>('/api/forges')).forges,
  connect: (forge: string, token: string, url: string) =>
    request(`${at(forge)}/token`, { token, url }, { method: 'PUT', ...PATIENT }),
  disconnect: (forge: string) => request(`${at(forge)}/token`, undefined, { method: 'DELETE' }),
  signIn: (forge: string) => request(`${at(forge)}/sign-in`, {}),
  holdings: (forge: string) => request<Holdings>(`${at(forge)}/repositories`, undefined, PATIENT),
  clone: (repo: RepoName) => write(repo, 'projects'),
  chat: (repo: RepoName) => write<{ id: string }>(repo, 'chats'),
  pulls: (repo: RepoName) => read<OpenPulls>(repo, 'pulls'),
  pull: (repo: RepoName, number: number) => read<CheckedPull>(repo, `pulls/${number}`),
  create: (repo: RepoName, fields: Record<'branch' | 'base' | 'title' | 'text', string>) =>
    write(repo, 'pulls', fields),
  merge: (repo: RepoName, { number, head }: Pull, method: string) =>
    write(repo, `pulls/${number}/merge`, { head, method }),
  close: (repo: RepoName, { number }: Pull) => write(repo, `pulls/${number}/close`),
}

export function pageOf({ forge, path }: RepoName): string {
  return `/forges?${new URLSearchParams({ forge, path })}`
}
