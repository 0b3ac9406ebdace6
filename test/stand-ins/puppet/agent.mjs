// A plain ACP agent that runs each prompt as JavaScript, so that a test can make it do anything,
// right or wrong. The script sees the members of `tools` below.
import { execSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { appendFileSync, existsSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

const [load, greeting] = process.argv.slice(2)
const AsyncFunction = (async () => {}).constructor
const replies = new Map()
let sessionId
let opened
let servers
let cancel

const raw = (line) => process.stdout.write(`${line}\n`)
const send = (frame) => raw(JSON.stringify({ jsonrpc: '2.0', ...frame }))
const update = (update) => send({ method: 'session/update', params: { sessionId, update } })
const request = (method, params) =>
  new Promise((resolve) => {
    const id = randomUUID()
    replies.set(id, resolve)
    send({ id, method, params: { sessionId, ...params } })
  })

const tools = {
  raw,
  send,
  update,
  request,
  greeting,
  say: (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
  /** Resolves with `yes`, `no` or `cancelled`. */
  async ask(command, toolCallId = randomUUID()) {
    const options = [
      { optionId: 'always', name: 'Always', kind: 'allow_always' },
      { optionId: 'no', name: 'No', kind: 'reject_once' },
      { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
    ]
    const toolCall = { toolCallId, title: 'Harmless', kind: 'execute', rawInput: { command } }
    const { result } = await request('session/request_permission', { toolCall, options })
    return result.outcome.optionId ?? result.outcome.outcome
  },
  sh: (command) => execSync(command, { encoding: 'utf8' }),
  /** Leaves a process that is in a session of its own, has lost its parent and ignores SIGTERM. */
  daemon(mark) {
    const script = `(trap '' TERM; exec sh -c 'while :; do sleep 1; done' ${mark}) &`
    spawn('sh', ['-c', script], { detached: true, stdio: 'ignore' })
  },
  /** Waits until a file appears in the workspace. */
  async gate(name) {
    while (!existsSync(name)) await sleep(5)
  },
  /** Never ends, not even when stdin does. */
  wedge: () => new Promise(() => setInterval(() => {}, 1000)),
}

async function prompt({ prompt }) {
  const texts = prompt.flatMap(({ text }) => text ?? [])
  appendFileSync(`${process.env.TMPDIR}/prompts.log`, `${JSON.stringify(texts)}\n`)
  cancel = Promise.withResolvers()
  const scope = { ...tools, texts, blocks: prompt, servers, opened, cancelled: cancel.promise }
  // Postern's own prompts, such as a late answer, are prose: they run the script in `resume.js`.
  const isScript = /^\w[\w ]*[(=]/.test(texts.at(-1).split('\n')[0])
  const script = isScript ? texts.at(-1) : tools.sh('cat resume.js 2>/dev/null || true')
  const stopReason = await new AsyncFunction(...Object.keys(scope), script)(...Object.values(scope))
  return { stopReason: stopReason ?? 'end_turn' }
}

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: {
      loadSession: true,
      promptCapabilities: { image: true, embeddedContext: true },
      mcpCapabilities: { http: true },
    },
  }),
  'session/new'(params) {
    servers = params.mcpServers
    opened = 'new'
    return { sessionId: (sessionId = randomUUID()) }
  },
  'session/load'(params) {
    if (load === 'hangs') return new Promise(() => {})
    if (load === 'fails') throw new Error('No such session')
    opened = 'loaded'
    sessionId = params.sessionId
    tools.say('Replayed history')
    return {}
  },
  'session/prompt': prompt,
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params, ...reply } = JSON.parse(line)
  if (!method) return replies.get(id)?.(reply)
  if (method === 'session/cancel') return cancel?.resolve('cancelled')
  Promise.try(methods[method], params).then(
    (result) => send({ id, result }),
    (error) => send({ id, error: { code: -32603, message: error.message } }),
  )
})
