// Kiro's failures, in words that say what to do next.
import {
  AgentError,
  asObject,
  asObjects,
  asText,
  RpcError,
  type Params,
} from '../../gateway/api.ts'

// The code is -32000 for nearly everything, so only the type tells the causes apart.
const SIGN_IN_TYPES = new Set([
  'SignInRequiredError',
  'TokenExpiredError',
  'TokenInvalidError',
  'ModelRegistryUnauthenticatedError',
  'AccessDeniedError',
])

const WAIT = 'Try again in a moment, or choose another model with /model.'
const CURES = new Map([
  ['UsageLimitReachedError', 'Wait for the limit to reset, or raise it in your Kiro account.'],
  ['OverageLimitReachedError', 'Raise the overage limit in your Kiro account.'],
  ['ServiceThrottleError', WAIT],
  ['ModelThrottleError', WAIT],
  ['InternalServerError', 'The fault is in Kiro’s service. Try again in a moment.'],
  ['ContextWindowExceededError', 'Make room with /compact, or start afresh with /clear.'],
  ['InvalidModelError', 'Choose another with /model.'],
])

export const SIGN_IN_CURE =
  'An owner can sign in with /login in a private chat, or on the set-up page.'

export function signedOut(cause = 'Kiro is signed out.'): AgentError {
  return new AgentError('signed_out', `${cause} ${SIGN_IN_CURE}`)
}

export function isSignedOut(error: unknown): boolean {
  return error instanceof AgentError && error.kind === 'signed_out'
}

export function kiroError(message: string, errorType = ''): AgentError {
  const cause = `Kiro reported: ${message.trim().replace(/[^.!?]$/, '$&.')}`
  if (SIGN_IN_TYPES.has(errorType)) return signedOut(cause)
  return new AgentError('failed', `${cause} ${CURES.get(errorType) ?? ''}`.trim())
}

/** The result of a request to either engine, or an `AgentError`. */
export async function explained(reply: Promise<Params>): Promise<Params> {
  const result = await reply.catch((error: unknown) => {
    throw explain(error)
  })
  if (isStub(result)) throw signedOut()
  return result
}

function explain(error: unknown): unknown {
  // 2.x exits with these words, and the stub of 3.x replies with them.
  if (error instanceof Error && /not logged in/i.test(error.message)) return signedOut()
  if (!(error instanceof RpcError)) return error
  const { details, errorType } = asObject(error.data)
  return kiroError(asText(error.data) ?? asText(details) ?? error.message, asText(errorType))
}

/** Signed out, a stub answers `initialize`. Taken at its word, it would cost the chat its session. */
function isStub({ agentCapabilities, authMethods }: Params): boolean {
  const offersLogin = asObjects(authMethods).some(({ id }) => id === 'kiro-login')
  return offersLogin && asObject(agentCapabilities).loadSession === false
}
