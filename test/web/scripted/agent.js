// An ACP agent that plays the scene which a prompt names, and says any other prompt back.
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { ANSWERS } from './answers.js'

const sessionId = 'main'
const waiting = new Map()

const write = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const event = (params) => write({ method: '_scripted/event', params })
const update = (sessionUpdate, fields) =>
  write({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...fields } } })
const say = (text) => update('agent_message_chunk', { content: { type: 'text', text } })
const tool = (fields) => event({ type: 'tool', tool: fields })

function ask(toolCall) {
  const options = [
    { optionId: 'yes', name: 'Allow', kind: 'allow_once' },
    { optionId: 'no', name: 'Deny', kind: 'reject_once' },
  ]
  const id = toolCall.toolCallId
  write({ id, method: 'session/request_permission', params: { sessionId, toolCall, options } })
  return new Promise((resolve) => waiting.set(id, resolve))
}

function plan(done) {
  const steps = ['Find where uploads retry', 'Back off between attempts', 'Run the tests']
  const status = (step) => (step < done ? 'completed' : step === done ? 'in_progress' : 'pending')
  update('plan', { entries: steps.map((content, step) => ({ content, status: status(step) })) })
}

const BEFORE = `export async function upload(file) {
  for (let attempt = 0; attempt < 5; attempt++) {
    if (await send(file)) return
  }
}
`
const BACK_OFF =
  '    await sleep(Math.min(30_000, 250 * 2 ** attempt) * (0.5 + Math.random() / 2))\n'
const SUMMARY = `## Uploads now back off

Each retry waits **twice as long** as the last, with jitter, in \`upload()\`.

| Attempt | Longest wait |
| --- | --- |
| 1 | 250 ms |
| 5 | 4 s |

\`\`\`js
await upload(file)
\`\`\`

1. One test still expects no delay.
2. The limit of five attempts is unchanged.`

const scenes = {
  async 'Make uploads back off when they retry'() {
    update('agent_thought_chunk', { content: { type: 'text', text: 'The loop never waits.' } })
    plan(1)
    tool({ id: 'scout', title: 'Find the callers', status: 'in_progress' })
    event({ type: 'text', text: 'Only the sync job calls it.', parent: 'scout' })
    say('I will add a wait between attempts.')
    tool({ id: 'grep', title: 'Search', kind: 'search', status: 'completed', parent: 'scout' })
    tool({ id: 'test', kind: 'execute', command: 'npm test -- upload', status: 'in_progress' })
    event({ type: 'tool_output', id: 'test', text: '\u001b[32m✓\u001b[0m sends a file\n' })
    const newText = BEFORE.replace('return\n', `return\n${BACK_OFF}`)
    const content = [{ type: 'diff', path: 'src/upload.js', oldText: BEFORE, newText }]
    await ask({ toolCallId: 'edit', title: 'Edit src/upload.js', kind: 'edit', content })
    tool({ id: 'edit', status: 'completed' })
    tool({ id: 'scout', status: 'completed' })
    tool({ id: 'test', status: 'failed', exitCode: 1 })
    plan(3)
    say(SUMMARY)
    update('usage_update', { used: 24, size: 200 })
    event({ type: 'usage', credits: 0.42 })
  },
  async 'Think hard'() {
    say('I have thought.')
    update('usage_update', { used: 82, size: 200 })
    event({ type: 'usage', credits: 12.5 })
  },
  async 'Read slowly'() {
    for (let file = 1; file <= 600; file++) {
      tool({ id: `${file}`, title: `Slowly read ${file}.`, kind: 'read', status: 'completed' })
      if (file % 10 === 0) await new Promise((resolve) => setTimeout(resolve, 30))
    }
  },
  async 'Read everything'() {
    for (let file = 1; file <= 2000; file++) {
      tool({ id: `${file}`, title: `Read file ${file}.`, kind: 'read', status: 'completed' })
    }
  },
}

/** Plays "Stream mixed in 100 pieces over 25 s". The answer ends with "The end." */
async function stream(prompt) {
  const [, shape, , pieces, , , seconds] = prompt.split(' ')
  const text = `${ANSWERS[shape]()}\n\nThe end.`
  const began = performance.now()
  const upTo = (piece) => Math.round((text.length * piece) / pieces)
  for (let piece = 1; piece <= pieces; piece++) {
    const early = began + (seconds * 1000 * piece) / pieces - performance.now()
    if (early > 0) await sleep(early)
    say(text.slice(upTo(piece - 1), upTo(piece)))
  }
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: {} }),
  'session/new': () => ({
    sessionId,
    models: { currentModelId: 'm', availableModels: [{ modelId: 'm', name: 'Script 1' }] },
  }),
  async 'session/prompt'({ prompt }) {
    const { text } = prompt.at(-1)
    await (scenes[text] ?? (text.startsWith('Stream ') ? stream : say))(text)
    return { stopReason: 'end_turn' }
  },
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  if (!method) waiting.get(id)()
  else if (id !== undefined) void answer(id, method, params)
})

async function answer(id, method, params) {
  if (methods[method]) write({ id, result: await methods[method](params) })
  else write({ id, error: { code: -32601, message: 'Method not found' } })
}
