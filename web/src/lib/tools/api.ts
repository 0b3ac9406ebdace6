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

function ask<Result>(what: string, query: Record<string, string>): Promise<Result> {
  return request(`/api/tools/${what}?${new URLSearchParams(query)}`, undefined, SLOW)
}

export const toolsApi = {
  list: () => request<Listing>('/api/tools'),
  search: (words: string) => ask<{ matches: Match[] }>('search', { words }),
  versions: (tool: string) => ask<{ versions: string[] }>('versions', { tool }),
  install: (tool: string) => request('/api/tools/install', { tool }),
  remove: (tool: string) => request('/api/tools/remove', { tool }),
  cancel: (tool: string) => request('/api/tools/cancel', { tool }),
  enable: (language: string, enabled: boolean) =>
    request('/api/tools/language-servers', { language, enabled }),
}
