// The v3 engine: the methods that it answers.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { isExpired, knobs } from './files.js'
import { mcpMethods } from './mcp.js'
import { knowledgeMethods } from './knowledge.js'
import { Failure, methodNotFound, request, requireFolder, serve, textsOf } from './rpc.js'
import { never } from './script.js'
import { Session } from './session.js'
import { Turn } from './turn.js'
import { workflowMethods } from './workflows.js'

const [readyAt, authMethod] = process.argv.slice(2)
const relay = process.ppid
const sessions = new Map()
const client = { declared: {}, hasToken: true }

function notFound(sessionId) {
  return new Failure(-32000, `Session '${sessionId}' not found`)
}

function find({ sessionId }) {
  if (!sessions.has(sessionId)) throw notFound(sessionId)
  return sessions.get(sessionId)
}

function configure(params, id, value) {
  const session = find(params)
  session.set(id, value)
  session.save()
  session.tellOptions()
  if (id === 'mode') session.tellRules()
  return session.configOptions
}

const methods = {
  ...mcpMethods(find),

  ...knowledgeMethods,
  ...workflowMethods(sessions, client),
  async initialize({ protocolVersion, clientCapabilities }) {
    client.declared = clientCapabilities?._meta?.kiro ?? {}
    if (authMethod !== 'cli') {
      const { result } = await request('_kiro/auth/getAccessToken', {})
      client.hasToken = Boolean(result?.accessToken)
    }
    await sleep(Math.max(0, readyAt - Date.now()))
    const kiro = { replayMarking: true, strictSessionLoad: knobs.lenientLoad ? undefined : true }
    return {
      protocolVersion,
      agentCapabilities: {
        loadSession: true,
        promptCapabilities: { image: true, embeddedContext: true },
        mcpCapabilities: { http: true, sse: true },
        sessionCapabilities: { close: {}, fork: { _meta: { kiro: { messageId: true } } } },
        _meta: { kiro },
      },
      authMethods: [{ id: 'aws-builder-id', name: 'AWS Builder ID' }],
    }
  },

  'session/new'(params) {
    requireFolder(params)
    const session = new Session(`sess_${randomUUID()}`, params.cwd, client)
    sessions.set(session.id, session)
    session.settings = params._meta?.kiro?.settings
    session.save()
    return { sessionId: session.id, ...session.open() }
  },

  'session/load'(params) {
    requireFolder(params)
    if (knobs.hangOnLoad) return never()
    const { requireExisting, noReplay } = params._meta?.kiro ?? {}
    const session = new Session(params.sessionId, params.cwd, client)
    if (!session.restore() && requireExisting && !knobs.lenientLoad) throw notFound(session.id)
    sessions.set(session.id, session)
    session.settings = params._meta?.kiro?.settings
    for (const [update, kiro] of noReplay ? [] : session.history) {
      session.update(update, { ...kiro, replay: true })
    }
    return session.open()
  },

  /** The original need not be open, and the copy is not. It loses the model. */
  'session/fork'({ sessionId, cwd, _meta }) {
    requireFolder({ cwd, mcpServers: [] })
    const original = new Session(sessionId, cwd, client)
    if (!original.restore()) throw new Error('Session not found')
    const copy = new Session(`sess_${randomUUID()}`, cwd, client)
    copy.history = original.historyThrough(_meta?.kiro?.messageId)
    copy.mode = original.mode
    copy.save()
    return { sessionId: copy.id, configOptions: copy.configOptions }
  },

  'session/close'(params) {
    sessions.delete(find(params).id)
    return {}
  },

  'session/set_config_option': (params) => ({
    configOptions: configure(params, params.configId, params.value),
  }),

  'session/set_mode'(params) {
    configure(params, 'mode', params.modeId)
    return {}
  },

  async 'session/prompt'(params) {
    const texts = textsOf(params.prompt)
    if (client.answerStep(params.sessionId, texts.join('\n'))) return { stopReason: 'end_turn' }
    const session = find(params)
    await session.turn?.abort()
    return new Turn(session).prompt(texts)
  },

  async 'session/cancel'(params) {
    const { turn } = find(params)
    if (turn?.started) await turn.abort()
  },

  /** A steer that comes between turns stays queued, and the next turn reads it. */
  '_session/steer'(params) {
    const { message, messageId = `steer-${randomUUID()}` } = params
    const session = find(params)
    if (!message) throw new Error('_session/steer: missing or empty message')
    session.steers.push({ messageId, message })
    session.info('steering_queued', { messageId, content: message })
    session.onSteer?.()
    return { queued: true, messageId }
  },

  '_session/steer/clear'(params) {
    const dropped = find(params).steers.splice(0)
    return { cleared: true, messageIds: dropped.map(({ messageId }) => messageId) }
  },

  '_kiro/permissions/list'({ sessionId }) {
    if (!sessions.has(sessionId)) throw new Error(`Unknown session: ${sessionId}`)
    return { rules: sessions.get(sessionId).rules.list }
  },

  '_kiro/account/getUsage'() {
    if (isExpired()) {
      const message = 'Failed to retrieve usage information: Authentication failed'
      return { success: false, message }
    }
    const credits = { displayName: 'Credits', used: 120.5, limit: 1000, hasLimit: true }
    const data = {
      planName: 'KIRO PRO',
      billingCycleReset: '2027-02-01',
      usageBreakdowns: [credits],
      bonusCredits: [{ name: 'Welcome bonus', used: 20, total: 500, daysUntilExpiry: 13 }],
    }
    return { success: true, data }
  },

  '_kiro/session/compact'(params) {
    const session = find(params)
    if (session.turn) return { success: false }
    if (knobs.failCompact) session.info('summarization_failed', { reason: 'The model is busy' })
    else session.compact()
    return { success: !knobs.failCompact }
  },
}

serve(methods, (_params, method) => {
  if (method.startsWith('_kiro')) throw new Error(`Unknown ext method: ${method}`)
  methodNotFound()
}).on('close', () => {
  // It ends with its input, unless that ended because the relay was killed.
  setInterval(() => process.ppid === relay && process.exit(0), 20)
})
process.stdout.on('error', () => {})
