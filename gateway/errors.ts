/** Why a request was refused, and the HTTP status that says the same. */
export const refusalStatus = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  too_many: 429,
  unavailable: 503,
} as const

/** An error whose message is fit to show: it names the cause and the cure, and holds no secret. */
export class Refusal extends Error {
  constructor(
    readonly code: keyof typeof refusalStatus,
    message: string,
  ) {
    super(message)
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
