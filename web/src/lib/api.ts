import type { Answer, Card, ChatSummary, ShownStep, WaitingCard } from './gateway.ts'
import { session } from './session.svelte.ts'

const PATIENCE_MS = 20_000
/** Adding a project may mean cloning it. */
const SET_UP_MS = 30 * 60_000
const UNREACHABLE = 'Postern cannot be reached.'

export interface Status {
  /** The label of the agent that new chats get. */
  agent: string
  confinement: string
  /** Whether it could run a turn. */
  ready: boolean
  problems: string[]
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
  chats: (limit: number, after = '') =>
    request<ChatPage>(`/api/chats?limit=${limit}&after=${after}`),
  newChat: () => request<{ id: string }>('/api/chats', {}),
  chat: (id: string) => request<ChatSummary & { seq: number }>(chatPath(id)),
  send: (id: string, text: string, key?: string) =>
    request(`${chatPath(id)}/messages`, { text, key }),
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
      { ms: SET_UP_MS },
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
  let response: Response | undefined
  let result: Result & { error?: string }
  try {
    response = await fetch(path, { method, ...content, signal: AbortSignal.timeout(ms) })
    result = (await response.json()) as typeof result
  } catch {
    // An answer that is not JSON comes from a proxy or a tunnel, and says nothing of the chat.
    const answered = response ? ` Something in between answered with ${response.status}.` : ''
    throw new ApiError(UNREACHABLE + answered)
  }
  if (response.ok) return result
  if (response.status === 401) session.signedOut = true
  throw new ApiError(result.error ?? UNREACHABLE, response.status)
}
