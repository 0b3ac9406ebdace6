/** An answer with `ok: false`. */
export class ApiError extends Error {
  constructor(code, description, parameters) {
    super(description)
    this.code = code
    this.parameters = parameters
  }
}

export function badRequest(cause) {
  return new ApiError(400, `Bad Request: ${cause}`)
}

export function tooManyRequests(seconds) {
  return new ApiError(429, `Too Many Requests: retry after ${seconds}`, { retry_after: seconds })
}
