import { LONG, request } from '../request.ts'
import type { AccountState, CommitCheck, Mergeability, RepoName } from '../gateway.ts'
import type { Repository as ForgeRepository, ShownPull as Pull } from '../gateway.ts'

export type { Pull, RepoName }

export type Forge = AccountState & Record<'name' | 'label', string>

export type Repository = ForgeRepository & { project?: string }

export interface CheckedPull extends Pull {
  mergeability: Mergeability
  checks: Pick<CommitCheck, 'name' | 'state'>[]
  checked: CommitCheck['state'] | 'none'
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
  return request(`${at(forge)}/${what}?${new URLSearchParams({ path })}`, undefined, LONG)
}

function write<Result>({ forge, path }: RepoName, what: string, fields = {}): Promise<Result> {
  return request(`${at(forge)}/${what}`, { path, ...fields }, LONG)
}

export const forgesApi = {
  list: async () => (await request<{ forges: Forge[] }>('/api/forges')).forges,
  connect: (forge: string, token: string, url: string) =>
    request(`${at(forge)}/token`, { token, url }, { method: 'PUT', ...LONG }),
  disconnect: (forge: string) => request(`${at(forge)}/token`, undefined, { method: 'DELETE' }),
  signIn: (forge: string) => request(`${at(forge)}/sign-in`, {}),
  holdings: (forge: string) => request<Holdings>(`${at(forge)}/repositories`, undefined, LONG),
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
