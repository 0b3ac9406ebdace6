import { request } from '../api.ts'
import type { Trust } from '../gateway.ts'

export interface Plan {
  text: string
  cron?: string
  zone: string
  place?: string
  project?: string
  agent?: string
  trust?: Trust
}

export interface Run {
  chat: string | null
  cause: 'time' | 'webhook' | 'person'
  startedAt: number
  outcome: string | null
  reason: string | null
}

export interface Schedule extends Plan {
  id: string
  paused: boolean
  hasWebhook: boolean
  nextAt: number | null
  runs: Run[]
}

export interface Listing {
  schedules: Schedule[]
  projects: string[]
  places: { key: string; label: string }[]
}

export interface Webhook {
  url: string
  secret: string
}

const ALL = '/api/schedules'

export const schedulesApi = {
  list: () => request<Listing>(ALL),
  times: (cron: string, zone: string) =>
    request<{ times: string[] }>(`${ALL}/times?${new URLSearchParams({ cron, zone })}`),
  save: (plan: Plan, id?: string) =>
    id ? request(`${ALL}/${id}`, plan, { method: 'PUT' }) : request(ALL, plan),
  pause: (id: string, paused: boolean) => request(`${ALL}/${id}`, { paused }, { method: 'PATCH' }),
  remove: (id: string) => request(`${ALL}/${id}`, undefined, { method: 'DELETE' }),
  run: (id: string) => request<{ started: boolean }>(`${ALL}/${id}/runs`, {}),
  newWebhook: (id: string) => request<Webhook>(`${ALL}/${id}/webhook`, {}),
  dropWebhook: (id: string) => request(`${ALL}/${id}/webhook`, undefined, { method: 'DELETE' }),
}
