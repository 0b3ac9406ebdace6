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
import { session } from './session.svelte.ts'

const PATIENCE_MS = 20_000
/** For a request that may wait for a project to be fetched or copied, or for a card. */
export const LONG = { ms: 30 * 60_000 }
const UNREACHABLE = 'Postern cannot be reached.'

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

/** A failed request, in the gateway's words. Without a status, no answer came. */
class ApiError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message)
  }
}

export function isStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status
}

/** Whether the gateway has said no to the request itself, so that sending it again would not help. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ApiError && (error.status ?? 500) < 500
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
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

/** With a body it is a POST, unless `method` says otherwise. */
export async function request<Result = unknown>(
  path: string,
  body?: object,
  { method = body ? 'POST' : 'GET', ms = PATIENCE_MS }: { method?: string; ms?: number } = {},
): Promise<Result> {
  const content = body && {
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  }
  const answer = await fetch(path, { method, ...content, signal: AbortSignal.timeout(ms) })
    .then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch(() => ({ status: 0, text: '' }))
  return resultOf(answer.status, answer.text)
}

/** Throws unless the gateway has answered, and said yes. A status of zero means no answer. */
export function resultOf<Result>(status: number, text: string): Result {
  let result: Result & { error?: string }
  try {
    result = JSON.parse(text) as typeof result
  } catch {
    // An answer that is not JSON comes from a proxy or a tunnel, and says nothing of the chat.
    const answered = status ? ` Something in between answered with ${status}.` : ''
    throw new ApiError(UNREACHABLE + answered)
  }
  if (status < 300) return result
  if (status === 401) session.signedOut = true
  throw result.error ? new ApiError(result.error, status) : new ApiError(UNREACHABLE)
}
