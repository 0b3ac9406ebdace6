// An ACP agent that does what an issue spells out. A line such as
//   on work: `echo hi >a.txt; echo Done`
// in any prompt so far, or in the repository's agent.txt, says what to run for that kind of prompt.
// What it prints is the answer, and costs credits even if it fails.
// A command that begins with `: ask` asks permission first.
import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'

const KINDS = {
  work: 'Resolve this issue',
  question: 'Answer this question',
  planning: 'Split this issue',
  draft: 'Draft a plan',
  judge: 'Judge these plans',
  feedback: 'Act on this feedback',
  checks: 'Mend what makes',
  conflicts: 'Settle the conflicts',
  scan: 'Scan this project',
  person: 'Also',
}
const MEMORY = `${process.env.TMPDIR}/heard.txt`
const chosen = { model: 'small', effort: 'low' }
const replies = new Map()
let sessionId
let cancel

const send = (frame) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...frame })}\n`)
const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '')
const option = (id, ...values) => ({
  id,
  name: id,
  type: 'select',
  currentValue: chosen[id],
  options: values.map((value) => ({ value, name: value })),
})
const options = () => ({
  configOptions: [
    option('model', 'small', 'large'),
    { ...option('effort', 'low', 'high'), category: 'thought_level' },
  ],
})

async function isAllowed(command) {
  const [id, { promise, resolve }] = [randomUUID(), Promise.withResolvers()]
  const toolCall = { toolCallId: id, title: 'Run', kind: 'execute', rawInput: { command } }
  const options = [
    { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
    { optionId: 'no', name: 'No', kind: 'reject_once' },
  ]
  replies.set(id, resolve)
  send({ id, method: 'session/request_permission', params: { sessionId, toolCall, options } })
  return (await promise).outcome.optionId === 'yes'
}

async function prompt({ prompt }) {
  const { text } = prompt.at(-1)
  appendFileSync(MEMORY, `${text}\n`)
  const [kind] = Object.entries(KINDS).find(([, words]) => RegExp(`^${words}`, 'm').test(text))
  const lines = (read('agent.txt') + read(MEMORY)).matchAll(RegExp(`on ${kind}: \`(.*)\``, 'g'))
  const [, command = 'echo Nothing to do'] = [...lines].at(-1) ?? []
  const { signal } = (cancel = new AbortController())
  if (command.startsWith(': ask') && !(await isAllowed(command))) return { stopReason: 'cancelled' }
  const env = { ...process.env, ...chosen, agent: process.argv[2] }
  const ran = await promisify(execFile)('sh', ['-ec', command], { env, signal }).catch((error) => {
    if (error.stdout) send({ method: '_spent', params: { sessionId } })
    if (!signal.aborted) throw new Error(error.stderr)
  })
  if (!ran) return { stopReason: 'cancelled' }
  const content = { type: 'text', text: ran.stdout }
  const update = { sessionUpdate: 'agent_message_chunk', content }
  send({ method: 'session/update', params: { sessionId, update } })
  send({ method: '_spent', params: { sessionId } })
  return { stopReason: 'end_turn' }
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }),
  'session/new': () => ({ sessionId: (sessionId = randomUUID()), ...options() }),
  'session/load'(params) {
    sessionId = params.sessionId
    return options()
  },
  'session/set_config_option'({ configId, value }) {
    chosen[configId] = value
    return options()
  },
  'session/prompt': prompt,
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params, result } = JSON.parse(line)
  if (!method) return replies.get(id)?.(result)
  if (method === 'session/cancel') return cancel?.abort()
  Promise.try(methods[method], params).then(
    (result) => send({ id, result }),
    (error) => send({ id, error: { code: -32603, message: error.message } }),
  )
})
