// How the app asks the gateway, and what becomes of a failure.
import { session } from './session.svelte.ts'

const PATIENCE_MS = 20_000
/** For a request that may wait for a project to be fetched or copied, or for a card. */
export const LONG = { ms: 30 * 60_000 }
const UNREACHABLE = 'Postern cannot be reached.'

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

/** With a body it is a POST, unless `method` says otherwise. */
export async function request<Result = unknown>(
  path: string,
  body?: object,
  { method = body ? 'POST' : 'GET', ms = PATIENCE_MS }: { method?: string; ms?: number } = {},
): Promise<Result> {
  const content = body && contentOf(body)
  const answer = await fetch(path, { method, ...content, signal: AbortSignal.timeout(ms) })
    .then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch(() => ({ status: 0, text: '' }))
  return resultOf(answer.status, answer.text)
}

function contentOf(body: object): RequestInit {
  return body instanceof Blob
    ? { headers: { 'content-type': 'application/octet-stream' }, body }
    : { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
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
