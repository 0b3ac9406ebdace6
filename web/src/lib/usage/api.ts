import { request } from '../request.ts'
import type { Limits, Quota, Usage } from '../gateway.ts'

/** The agent may have to start first. */
const QUOTA_MS = 90_000

export const usageApi = {
  report: (days: string) => request<Usage>(`/api/usage?days=${days}`),
  quota: () => request<{ quota: Quota | null }>('/api/usage/quota', undefined, { ms: QUOTA_MS }),
  setLimits: (limits: Partial<Limits>) => request('/api/usage/limits', limits, { method: 'PUT' }),
}
