import { webApi } from '@slack/bolt'
import { Refusal, SendError } from '../../gateway/api.ts'

const WRONG_TOKEN =
  /^(invalid_auth|not_authed|account_inactive|token_(revoked|expired)|not_allowed_token_type)$/
const PASSING = /^(internal_error|fatal_error|service_unavailable|request_timeout|rate_?limited)$/

const CURES = {
  bot: 'Copy it again from the app’s OAuth & Permissions page into the set-up page or SLACK_BOT_TOKEN.',
  'app-level':
    'Make one with connections:write on the app’s Basic Information page, and put it into the set-up page or SLACK_APP_TOKEN.',
}

/** Slack's no, which another try would not change. */
class Declined extends SendError {
  constructor(
    readonly code: string,
    needed?: string,
  ) {
    const cure = needed ? ` Add the scope ${needed} to the app, and install it again.` : ''
    super(`Slack answered “${code}”.${cure}`)
  }
}

export function declined(error: unknown, ...codes: string[]): boolean {
  return error instanceof Declined && (!codes.length || codes.includes(error.code))
}

/** How long Slack, or the budget, asks to wait. */
export function waitOf(error: unknown): number | undefined {
  if (error instanceof webApi.WebAPIRateLimitedError) return error.retryAfter * 1000
  return error instanceof SendError ? error.retryAfterMs : undefined
}

/** The web client's error in plain words. Only a wrong token is a `Refusal`. */
export function explain(error: unknown, token: keyof typeof CURES, apiUrl: string): unknown {
  const { host } = new URL(apiUrl)
  if (error instanceof webApi.WebAPIRequestError) {
    // The gateway's own errors name the host, the cause and any cure.
    if (error.original.message.includes(host)) return error.original
    return new Error(`${host} cannot be reached (no answer in time).`)
  }
  if (error instanceof webApi.WebAPIHTTPError) {
    return new Error(`${host} answered with HTTP status ${error.statusCode}.`)
  }
  if (!(error instanceof webApi.WebAPIPlatformError)) return error
  const { error: code, needed } = error.data as { error: string; needed?: string }
  // The web client passes off a body that is not JSON as the error's code.
  if (!/^\w+$/.test(code)) return new Error(`What answers at ${host} is not Slack's API.`)
  if (WRONG_TOKEN.test(code) || (token === 'app-level' && code === 'missing_scope')) {
    return new Refusal('invalid', `Slack does not accept the ${token} token. ${CURES[token]}`)
  }
  return PASSING.test(code)
    ? new Error(`Slack is in trouble (${code}).`)
    : new Declined(code, needed)
}
