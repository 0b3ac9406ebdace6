import type {
  Answer,
  Card,
  ChatSummary,
  Hit,
  Listing,
  Page,
  ShownStep,
  WaitingCard,
} from './gateway.ts'
import { LONG, request } from './request.ts'

export interface Status {
  /** The label of the agent that new chats get. */
  agent: string
  confinement: string
  /** Whether it could run a turn. */
  ready: boolean
  problems: string[]
  agents: { name: string; label: string }[]
  panels: { name: string; label: string }[]
  commands: { name: string; usage?: string; summary: string }[]
}

export interface Message {
  text: string
  key?: string
  files?: string[]
  later?: boolean
}

export interface ChatPage {
  chats: ChatSummary[]
  more: boolean
}

export function chatPath(id: string): string {
  return `/api/chats/${encodeURIComponent(id)}`
}

export const api = {
  signIn: (code: string) => request('/api/sign-in', { code }),
  signOut: () => request('/api/sign-out', {}),
  me: () => request('/api/me'),
  status: () => request<Status>('/api/status'),
  chats: (limit: number, archived: boolean, after = '') =>
    request<ChatPage>(`/api/chats?limit=${limit}&archived=${archived}&after=${after}`),
  search: (words: string) =>
    request<{ chats: ChatSummary[]; hits: Hit[] }>(`/api/search?${new URLSearchParams({ words })}`),
  newChat: () => request<{ id: string }>('/api/chats', {}),
  chat: (id: string) => request<ChatSummary>(chatPath(id)),
  change: (id: string, listing: Listing) =>
    request<ChatSummary>(chatPath(id), listing, { method: 'PATCH' }),
  remove: (id: string, force: boolean) =>
    request(`${chatPath(id)}?force=${force}`, undefined, { method: 'DELETE', ...LONG }),
  page: (id: string, turns: number, upTo?: number) =>
    request<Page>(`${chatPath(id)}/transcript?turns=${turns}${upTo ? `&upTo=${upTo}` : ''}`),
  send: (id: string, message: Message) => request(`${chatPath(id)}/messages`, message),
  edit: (id: string, seq: number, edit: Partial<Message>) =>
    request(`${chatPath(id)}/queue/${seq}`, edit, { method: 'PATCH' }),
  withdraw: (id: string, seq: number) =>
    request(`${chatPath(id)}/queue/${seq}`, undefined, { method: 'DELETE' }),
  warm: (id: string) => request(`${chatPath(id)}/warm`, {}),
  wake: (id: string) => request(`${chatPath(id)}/wake`, {}, LONG),
  paths: (id: string, like: string) =>
    request<{ paths: string[] }>(`${chatPath(id)}/paths?${new URLSearchParams({ like })}`),
  discard: (id: string, file: string) =>
    request(`${chatPath(id)}/attachments/${encodeURIComponent(file)}`, undefined, {
      method: 'DELETE',
    }),
  answer: (card: string, answer: Answer) =>
    request<Pick<Card, 'answer' | 'verdict'>>(`/api/cards/${card}/answer`, answer),
  mark: (card: string, position: number, keep: boolean) =>
    request(`/api/cards/${card}/files`, { position, keep }),
  cards: () => request<{ cards: WaitingCard[] }>('/api/cards'),
  steps: () => request<{ steps: ShownStep[] }>('/api/setup'),
  setUp: (step: string, action: string, values: Record<string, string>) =>
    request<{ steps: ShownStep[] }>(
      `/api/setup/${encodeURIComponent(step)}`,
      { action, values },
      LONG,
    ),
}
