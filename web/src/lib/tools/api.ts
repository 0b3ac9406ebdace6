import type { Listing, Match, Tool } from '../../../../plugins/tools/shapes.ts'
import { request } from '../request.ts'

export type { Listing, Match, Tool }

/** The first question may have to fetch mise. */
const SLOW = { ms: 5 * 60_000 }

export const toolsApi = {
  list: () => request<Listing>('/api/tools'),
  search: (words: string) => request<{ matches: Match[] }>('/api/tools/search', { words }, SLOW),
  versions: (tool: string) =>
    request<{ versions: string[] }>('/api/tools/versions', { tool }, SLOW),
  install: (tool: string) => request('/api/tools/install', { tool }),
  remove: (tool: string) => request('/api/tools/remove', { tool }),
  cancel: (tool: string) => request('/api/tools/cancel', { tool }),
  enable: (language: string, enabled: boolean) =>
    request('/api/tools/language-servers', { language, enabled }),
}
