// One turn of the v3 engine, and the steps that are not tools.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { isExpired, isSignedIn, knobs } from './files.js'
import { fireHooks } from './hooks.js'
import { Failure, request, send } from './rpc.js'
import { chunksOf, commonSteps, linesOf, never, split } from './script.js'
import { MODELS } from './session.js'
import { review, toolSteps } from './tools.js'

const CREDITS = 0.25
const ERRORS = {
  SignInRequiredError: ['Sign in to Kiro to send a prompt.', 'CLIENT_ERROR'],
  TokenExpiredError: ['Your session has expired.', 'CLIENT_ERROR'],
  UsageLimitReachedError: ['You have reached your monthly usage limit.', 'CLIENT_ERROR'],
  ModelThrottleError: ['The model is receiving too many requests.', 'THROTTLING'],
  InternalServerError: ['The service had an internal error.', 'TRANSIENT'],
  ContextWindowExceededError: ['The conversation is too long for the model.'],
  InvalidModelError: ['The selected model is not available.'],
}

function fail(errorType) {
  const [message, retryErrorType] = ERRORS[errorType] ?? ['Something went wrong.']
  throw new Failure(-32000, message, { errorType, retryErrorType })
}

async function awaitSteer({ session }) {
  if (!session.steers.length) await new Promise((resolve) => (session.onSteer = resolve))
}

async function repeatReply(turn, method, params) {
  const { result, error } = await request(method, params)
  turn.say([JSON.stringify(result ?? error)])
}

const steps = {
  ...commonSteps,
  ...toolSteps,
  think: (turn, text) => turn.say(chunksOf(text), 'agent_thought_chunk'),
  fail: (_turn, errorType) => fail(errorType),
  elicit(turn, schema) {
    const requestedSchema = { type: 'object', properties: {}, ...JSON.parse(schema || '{}') }
    const elicitation = { mode: 'form', message: 'Which region?', requestedSchema }
    const params = { sessionId: turn.session.id, toolCallId: randomUUID(), elicitation }
    return repeatReply(turn, '_kiro/mcp/elicitation', params)
  },
  open: (turn, url) => repeatReply(turn, '_kiro/openExternalUrl', { url }),
  'await-steer': awaitSteer,
  linger(turn) {
    turn.lingers = true
    return awaitSteer(turn)
  },
  compact: ({ session }) => session.compact(),
  'compact-fail'(turn) {
    turn.session.info('summarization_started')
    turn.session.info('summarization_failed', { reason: 'The model is busy' })
    return never()
  },
  fallback({ session }, to) {
    session.info('model_fallback', { from: session.model, to, trigger: 'capacity', scope: 'turn' })
  },
  title: ({ session }, title) => session.info('focus_update', { title }),
  workflow: (turn, name) => turn.session.client.runWorkflow(turn, name),
  later: (turn, line) => turn.later.push(line),
}

export class Turn {
  started = false
  aborted = false
  /** The changes that a review would list. */
  changes = []
  later = []
  /** The steers that were injected. */
  read = []
  promptId = randomUUID()
  messageId = `${randomUUID()}-say`
  #abort = Promise.withResolvers()
  #ended = Promise.withResolvers()

  constructor(session) {
    this.session = session
    this.earlier = [...session.heard]
    session.turn = this
  }

  abort() {
    this.aborted = true
    this.#abort.resolve()
    return this.#ended.promise
  }

  async prompt(texts) {
    const { session } = this
    session.info('user_message_id_assigned', { userMessageId: this.promptId })
    if (!session.heard.length) {
      const title = texts[0].length > 80 ? `${texts[0].slice(0, 77)}...` : texts[0]
      session.info('focus_update', { title })
      const call = { toolCallId: '1', title: 'Fetching your cloud config', status: 'in_progress' }
      session.update({ sessionUpdate: 'tool_call', ...call }, { toolId: 'fetch_cloud_config' })
      session.update({ sessionUpdate: 'tool_call_update', toolCallId: '1', status: 'completed' })
    }
    if (knobs.turnStartMs) await sleep(knobs.turnStartMs)
    const stopReason = await this.run(linesOf(texts, steps, session), texts)
    if (this.later.length) setImmediate(() => void new Turn(session).run(this.later))
    return { stopReason }
  }

  async run(lines, texts = []) {
    const { session } = this
    let stopReason = 'error'
    this.started = true
    session.info('turn_start')
    try {
      if (!isSignedIn() || !session.client.hasToken) fail('SignInRequiredError')
      if (isExpired()) fail('TokenExpiredError')
      if (!MODELS[session.model]) fail('InvalidModelError')
      this.hear(texts)
      await Promise.race([this.work(lines), this.#abort.promise])
      stopReason = this.aborted ? 'cancelled' : 'end_turn'
      this.charge()
      return stopReason
    } catch (error) {
      session.info('display_error', { message: error.message, ...error.body?.data })
      throw error
    } finally {
      this.end(stopReason)
    }
  }

  step(line) {
    const [word, rest] = split(line)
    this.line = line
    return steps[word](this, rest)
  }

  say = (chunks, sessionUpdate = 'agent_message_chunk') => {
    if (this.aborted) return
    const update = (text) => ({ sessionUpdate, content: { type: 'text', text } })
    const kiro = { replayId: this.messageId, agentSubtaskId: this.subtask }
    send(...chunks.map((text) => this.session.frame(update(text), kiro)))
    this.session.remember(update(chunks.join('')), { messageId: this.messageId })
  }

  /** After a tool: the one moment at which steers are read. */
  boundary() {
    if (this.aborted) return
    this.messageId = `${randomUUID()}-say`
    for (const steer of this.session.steers.splice(0)) {
      this.session.info('steering_injected', { messageId: steer.messageId, content: steer.message })
      this.session.hear(steer.message, steer.messageId)
      this.read.push(steer)
    }
  }

  hear(texts) {
    this.earlier.push(...texts.slice(0, -1))
    for (const text of texts) this.session.hear(text, this.promptId)
    this.session.save()
  }

  async work(lines) {
    const take = async (all) => {
      for (const line of all) if (!this.aborted) await this.step(line)
    }
    if (!(await fireHooks(this, 'promptSubmit', lines.join('\n')))) return
    await take(lines)
    await fireHooks(this, 'agentStop')
    for (const { message } of this.read) await take(linesOf([message], steps, this.session))
    for (const { messageId } of this.read) {
      this.say(chunksOf(`\n\n[STEERING ${messageId}: Did as asked.]`))
    }
    const needsReview = this.session.autopilot === 'off' && this.changes.length && !this.aborted
    if (needsReview && !(await review(this))) this.aborted = true
  }

  /** The same credits are reported twice, in two forms. */
  charge() {
    const { session } = this
    const credits = [{ usage: CREDITS, unit: 'credit' }]
    const kiro = { kind: 'turn_completion', promptTurnSummaries: credits, elapsedTime: 1 }
    session.info('context_usage', { usagePercentage: Math.min(100, 2 * session.heard.length) })
    session.info(kiro.kind, kiro)
    session.info('session_usage', { credits })
    session.remember({ sessionUpdate: 'session_info_update' }, kiro)
  }

  end(stopReason) {
    const { session } = this
    const lost = this.lingers ? [] : session.steers.splice(0)
    const messageIds = [...this.read, ...lost].map((steer) => steer.messageId)
    session.save()
    session.info('turn_end', { stopReason })
    if (messageIds.length) session.info('steering_cleared', { messageIds })
    session.turn = undefined
    this.#ended.resolve()
  }
}
