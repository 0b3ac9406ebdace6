import type { Plan, ShownRun, ShownSchedule } from '../../../../plugins/schedules/shapes.ts'
import { request } from '../request.ts'

export type { Plan, ShownRun as Run, ShownSchedule as Schedule }

export interface Listing {
  schedules: ShownSchedule[]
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
  run: (id: string) => request(`${ALL}/${id}/runs`, {}),
  newWebhook: (id: string) => request<Webhook>(`${ALL}/${id}/webhook`, {}),
  dropWebhook: (id: string) => request(`${ALL}/${id}/webhook`, undefined, { method: 'DELETE' }),
}
