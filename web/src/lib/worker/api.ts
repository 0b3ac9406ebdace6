import type { Choice, Phase, RepoChange } from '../../../../plugins/worker/settings.ts'
import type { RepoSettings, Scan } from '../../../../plugins/worker/settings.ts'
import type { Board, ShownJob } from '../../../../plugins/worker/shapes.ts'
import { request } from '../request.ts'

export type { Board, Choice, Phase, RepoSettings, Scan, ShownJob as Job }
export type Repo = Board['repos'][number]

const WORKER = '/api/worker'
const repoPath = (name: string): string => `${WORKER}/repo?${new URLSearchParams({ name })}`

export const workerApi = {
  board: () => request<Board>(WORKER),
  save: (changes: Partial<Pick<Board, 'authors' | 'subscriptions'>>) =>
    request(WORKER, changes, { method: 'PATCH' }),
  saveRepo: (name: string, settings: Partial<RepoChange>) =>
    request(repoPath(name), settings, { method: 'PUT' }),
  pause: (name: string, paused: boolean) =>
    request(repoPath(name), { paused }, { method: 'PATCH' }),
  removeRepo: (name: string) => request(repoPath(name), undefined, { method: 'DELETE' }),
  retry: (id: string) => request(`${WORKER}/jobs/${id}/retry`, {}),
}

/** Names as people type them, with commas or spaces between. */
export function namesIn(text = ''): string[] {
  return text.split(/[\s,]+/).filter(Boolean)
}
