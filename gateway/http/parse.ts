import type { z } from 'zod'
import { Refusal } from '../errors.ts'

/** A request's body or query, checked. The refusal names the field. */
export function parseRequest<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const result = schema.safeParse(given ?? {})
  if (result.success) return result.data
  const [issue] = result.error.issues
  const field = issue?.path.length ? `"${issue.path.join('.')}"` : 'The request'
  const cause = issue?.message.replace(/^Invalid input: /, '')
  throw new Refusal('invalid', `${field} is wrong: ${cause}.`)
}
