/** An answer with `ok: false`. */
export class ApiError extends Error {
  constructor(code, fields = {}) {
    super(code)
    this.fields = fields
  }
}

export function rateLimited(seconds) {
  return Object.assign(new ApiError('ratelimited'), { retryAfter: seconds })
}

/** What stands in front of the API has failed. */
export function httpError(status) {
  return Object.assign(new ApiError('service_unavailable'), { status })
}

export function need(condition, code) {
  if (!condition) throw new ApiError(code)
}
