// What a forge's answer says of its limits, and of what went wrong.
import { duration, oneLine } from '../text.ts'
import { ForgeError } from './contract.ts'

const MINUTE_MS = 60_000
const LONGEST_MS = 60 * MINUTE_MS

/** How long until a quota that this answer has used up is filled again. */
export function quotaWait({ headers }: Response): number | undefined {
  const header = (name: string): string | null =>
    headers.get(`x-ratelimit-${name}`) ?? headers.get(`ratelimit-${name}`)
  if (header('remaining') !== '0' || !header('reset')) return undefined
  // By the forge's own clock, which a sandbox's can be far from after a laptop has slept.
  const now = Date.parse(headers.get('date') ?? '') || Date.now()
  return bounded(Number(header('reset')) * 1000 - now)
}

/** How long to wait, if this is a rate limit's refusal. `strikes` are those just before it. */
export function limitWait(response: Response, words: string, strikes: number): number | undefined {
  const { status, headers } = response
  if (status !== 403 && status !== 429) return undefined
  if (headers.has('retry-after')) return bounded(Number(headers.get('retry-after')) * 1000)
  const isLimit = status === 429 || /rate limit/i.test(words)
  return quotaWait(response) ?? (isLimit ? bounded(MINUTE_MS * 2 ** strikes) : undefined)
}

export function waitError(label: string, until: number): ForgeError {
  const left = duration(Math.ceil((until - Date.now()) / 1000))
  return new ForgeError('wait', `${label}’s rate limit is reached. Try again in ${left}.`, until)
}

export function errorOf(label: string, status: number, words: string, path: string): ForgeError {
  const said = words || `status ${status}`
  if (status === 401) {
    const cure = 'It may have expired or been revoked. Give a new one under Forges.'
    return new ForgeError('revoked', `${label} does not take the token. ${cure}`)
  }
  if (status === 403) return new ForgeError('forbidden', `${label} does not allow that: ${said}`)
  if (status === 404 || status === 410) {
    const why = 'It has been deleted, or the token may not see it.'
    return new ForgeError('gone', `${label} has no ${decodeURIComponent(path.slice(1))}. ${why}`)
  }
  if (status < 400) return new ForgeError('refused', `${label} has moved that. Use its new name.`)
  if (status >= 500) return new ForgeError('unreachable', `${label} has a fault: ${said}`)
  return new ForgeError('refused', `${label} refused: ${said}`)
}

export interface GraphAnswer<Data> {
  data?: Data | null
  errors?: { type?: string; message: string }[]
}

/** GraphQL fails with a good status. What is not found is null in the data, and no failure. */
export function dataIn<Data>(label: string, { data, errors = [] }: GraphAnswer<Data>): Data {
  const fault = errors.find(({ type }) => type !== 'NOT_FOUND')
  if (data && !fault) return data
  if (fault?.type?.startsWith('RATE_LIMIT')) throw waitError(label, Date.now() + MINUTE_MS)
  throw new ForgeError('refused', `${label} refused: ${oneLine(fault?.message ?? 'no data', 400)}`)
}

/** The reasons in an error's body. A page from a proxy has none. */
export async function wordsOf(response: Response): Promise<string> {
  const body: unknown = await response.json().catch(() => undefined)
  const { message, error, errors } = Object(body) as Record<string, unknown>
  return oneLine([message, error, errors].flatMap(reasonsIn).join('. '), 400)
}

function reasonsIn(value: unknown): string[] {
  if (typeof value === 'string') return value ? [value] : []
  if (Array.isArray(value)) return value.flatMap(reasonsIn)
  if (typeof value !== 'object' || !value) return []
  if ('message' in value) return reasonsIn(value.message)
  return Object.entries(value).map(([key, each]) => `${key} ${reasonsIn(each).join(', ')}`)
}

function bounded(ms: number): number {
  return Math.min(Math.max(Number.isNaN(ms) ? MINUTE_MS : ms, 1000), LONGEST_MS)
}
