// The v2 engine, which runs in kiro-cli's own process.
import { randomUUID } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { kiroHome, knobs, readJson, readText, writeText } from './files.js'
import { startPrograms } from './project.js'
import { Failure, notify, request, requireFolder, serve, textsOf } from './rpc.js'
import { commonSteps, linesOf, never, runCommand, split, unescape } from './script.js'
import { MODELS } from './session.js'

const OPTIONS = [
  { optionId: 'allow_once', name: 'Yes', kind: 'allow_once' },
  { optionId: 'allow_always', name: 'Always', kind: 'allow_always' },
  { optionId: 'reject_once', name: 'No', kind: 'reject_once' },
]

let session
let cancel
/** The step that is being taken. */
let line

const fileOf = (id, extension) => join(kiroHome, 'sessions/cli', `${id}.${extension}`)
const save = () => writeText(fileOf(session.id, 'json'), JSON.stringify(session))
const tell = (method, params) => notify(method, { sessionId: session.id, ...params })
const update = (sessionUpdate, fields) =>
  tell('session/update', { update: { sessionUpdate, ...fields } })

function fail(text) {
  throw new Failure(-32603, 'Internal error', text)
}

function say(chunks) {
  for (const text of chunks) update('agent_message_chunk', { content: { type: 'text', text } })
}

async function approved(toolCall) {
  session.asked = line
  save()
  const params = { sessionId: session.id, toolCall, options: OPTIONS }
  const { result } = await request('session/request_permission', params, randomUUID())
  return result?.outcome?.optionId?.startsWith('allow')
}

async function call(fields, work) {
  const toolCall = { toolCallId: `tooluse_${randomUUID()}`, title: fields.title }
  update('tool_call', { ...toolCall, ...fields })
  if (fields.kind !== 'read' && !(await approved(toolCall))) {
    return update('tool_call_update', { ...toolCall, status: 'failed' })
  }
  const rawOutput = { items: [await work(toolCall)] }
  update('tool_call_update', { ...toolCall, ...fields, status: 'completed', rawOutput })
}

const steps = {
  ...commonSteps,
  fail: (_turn, text) => fail(`Encountered an error in the response stream: ${text}`),
  run: (_turn, command) =>
    call({ title: `Running: ${command}`, kind: 'execute', rawInput: { command } }, async (tool) => {
      const { output, exitCode } = await runCommand(command, session.cwd, (text) => {
        const content = [{ type: 'content', content: { type: 'text', text } }]
        update('tool_call_update', { toolCallId: tool.toolCallId, content })
      })
      return { Json: { exit_status: `exit status: ${exitCode}`, stdout: output, stderr: '' } }
    }),
  read(_turn, name) {
    const path = resolve(session.cwd, name)
    const fields = { title: `Reading ${name}`, kind: 'read', locations: [{ path }] }
    return call(fields, () => ({ Text: readText(path) ?? '' }))
  },
  write(_turn, rest) {
    const [name, words] = split(rest)
    const [path, newText] = [resolve(session.cwd, name), `${unescape(words)}\n`]
    const content = [{ type: 'diff', path, oldText: readText(path) ?? null, newText }]
    return call({ title: `Creating ${name}`, kind: 'edit', content }, () => {
      writeText(path, newText)
      return { Text: '' }
    })
  },
  // It reports the end only after the prompt has returned.
  '/compact'() {
    const status = (type) => tell('_kiro.dev/compaction/status', { status: { type } })
    setTimeout(status, 10, 'started')
    setTimeout(status, 50, 'completed')
  },
}

function open(opened) {
  session = opened
  startPrograms(session.cwd)
  save()
  writeText(fileOf(session.id, 'lock'), String(process.pid))
  tell('_kiro.dev/commands/available', { commands: [{ name: '/compact', description: 'Compact' }] })
  const availableModes = ['kiro_default', 'kiro_planner'].map((id) => ({ id, name: id }))
  const availableModels = Object.keys(MODELS).map((modelId) => ({ modelId, name: modelId }))
  return {
    sessionId: session.id,
    modes: { currentModeId: session.mode, availableModes },
    models: { currentModelId: session.model, availableModels },
  }
}

function set(fields) {
  Object.assign(session, fields)
  return {}
}

const methods = {
  'session/new'(params) {
    requireFolder(params)
    return open({
      id: randomUUID(),
      cwd: params.cwd,
      mode: 'kiro_default',
      model: 'auto',
      heard: [],
    })
  },

  /** The replay has no marker, and a lock counts whether or not its process is alive. */
  'session/load'(params) {
    requireFolder(params)
    if (knobs.hangOnLoad) return never()
    const lock = fileOf(params.sessionId, 'lock')
    if (existsSync(lock)) fail(`Session is active in another process (PID ${readText(lock)})`)
    const stored = !knobs.forgetSessions && readJson(fileOf(params.sessionId, 'json'))
    const result = open(stored || fail('Session not found'))
    say(session.heard.map((text) => `An earlier answer to: ${text}`))
    return result
  },

  'session/set_model': ({ modelId }) => set({ model: modelId }),
  'session/set_mode': ({ modeId }) => set({ mode: modeId }),
  'session/cancel': () => cancel?.('cancelled'),

  async 'session/prompt'({ prompt }) {
    const texts = textsOf(prompt)
    if (cancel) fail('Prompt already in progress')
    const turn = { session, say, earlier: [...session.heard, ...texts.slice(0, -1)] }
    session.heard.push(...texts)
    save()
    const cancelled = new Promise((resolve) => (cancel = resolve))
    try {
      for (line of linesOf(texts, steps, session)) {
        const [word, rest] = split(line)
        const outcome = await Promise.race([cancelled, steps[word](turn, rest)])
        if (outcome === 'cancelled') return { stopReason: outcome }
      }
      const meteringUsage = [{ value: 0.25, unit: 'credit' }]
      tell('_kiro.dev/metadata', {
        contextUsagePercentage: 2 * session.heard.length,
        meteringUsage,
      })
      return { stopReason: 'end_turn' }
    } finally {
      cancel = undefined
    }
  },
}

export function start(readyAt) {
  async function initialize() {
    await sleep(Math.max(0, readyAt - Date.now()))
    return {
      protocolVersion: 1,
      agentCapabilities: { loadSession: true, sessionCapabilities: {} },
      authMethods: [],
      agentInfo: { name: 'Kiro CLI Agent', version: '3.4.0' },
    }
  }
  serve({ initialize, ...methods }).on('close', () => {
    if (session) rmSync(fileOf(session.id, 'lock'), { force: true })
    process.exit(0)
  })
}
