import { request } from '../api.ts'

/** The first question may have to fetch mise. */
const SLOW = { ms: 5 * 60_000 }

export interface Tool {
  name: string
  wanted: string
  version?: string
  pinned: boolean
  commands: string[]
  state: 'waiting' | 'installing' | 'removing' | 'ready' | 'failed'
  order: string
  cancellable: boolean
  output: string
  error?: string
}

export interface Listing {
  tools: Tool[]
  languageServers: { language: string; label: string; tool: string; enabled: boolean }[]
  debian: boolean
}

export interface Match {
  name: string
  description: string
}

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
