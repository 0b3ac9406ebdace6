import { chatPath } from '../../api.ts'
import { request } from '../../request.ts'

export interface Share {
  id: string
  leftMs: number
  local: boolean
}

export interface Preview {
  id: string
  port?: number
  path?: string
  /** Whether this browser has a way to it. */
  reachable: boolean
  tunnel?: { url?: string; problem?: string }
  shares: Share[]
}

export interface Listing {
  ports: { port: number; program: string }[]
  problem?: string
  previews: Preview[]
  carrier?: string
}

export type Target = { port: number } | { path: string }

const remove = (path: string): Promise<unknown> => request(path, undefined, { method: 'DELETE' })

export function previewPath(id: string): string {
  return `/api/previews/${id}`
}

export const previewsApi = {
  list: (chat: string) => request<Listing>(`${chatPath(chat)}/previews`),
  add: (chat: string, target: Target) => request(`${chatPath(chat)}/previews`, target),
  close: (id: string) => remove(previewPath(id)),
  share: (id: string) => request<Share & { url: string }>(`${previewPath(id)}/shares`, {}),
  unshare: (id: string, share: string) => remove(`${previewPath(id)}/shares/${share}`),
  startTunnel: (id: string) => request(`${previewPath(id)}/tunnel`, {}),
  stopTunnel: (id: string) => remove(`${previewPath(id)}/tunnel`),
}
