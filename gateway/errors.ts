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

/** The reason of an abort after which the next start takes the work up again. */
export const SHUTDOWN = new DOMException('Postern is stopping', 'AbortError')

export function isAbort(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export const RESTORE = 'Restore a backup: see docs/command-line.md.'
const DAMAGED = `The database is damaged, and has been left as it is. ${RESTORE}`

const SQLITE_CAUSES: Record<number, string | undefined> = {
  8: 'The state folder is read-only. Make it writable, or set POSTERN_HOME to another folder.',
  10: "The state folder's disk cannot be written, and may be full. Free some space, then try again.",
  11: DAMAGED,
  13: "The state folder's disk is full. Delete a chat or free some space, then try again.",
  26: DAMAGED,
}

export function isDamage(error: unknown): boolean {
  return explain(error)?.message === DAMAGED
}

/** The error as a refusal, if it is one or its cause is one that the user can mend. */
export function explain(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error
  const { code, errcode = 0 } = Object(error) as { code?: string; errcode?: number }
  // The low byte of SQLite's code is the kind of failure.
  const message = SQLITE_CAUSES[code === 'ENOSPC' ? 13 : code === 'EROFS' ? 8 : errcode & 0xff]
  return message ? new Refusal('unavailable', message) : undefined
}

/** Runs `work`, and throws a refusal in place of any error that can be explained. */
export function explaining<Result>(work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    throw explain(error) ?? error
  }
}
