// JSON-RPC on the standard streams.
import { createInterface } from 'node:readline'
import { record } from './files.js'

const waiting = new Map()
let nextId = 0

export class Failure extends Error {
  constructor(code, message, data) {
    super(message)
    this.body = { code, message, data }
  }
}

export function send(...frames) {
  const lines = frames.map((frame) => `${JSON.stringify({ jsonrpc: '2.0', ...frame })}\n`)
  process.stdout.write(lines.join(''))
}

export function notify(method, params) {
  send({ method, params })
}

/** Resolves with the whole reply, because the agent gives meaning to errors too. */
export function request(method, params, id = nextId++) {
  send({ id, method, params })
  return new Promise((resolve) => waiting.set(id, resolve))
}

export function requireParams(valid, what) {
  if (!valid) throw new Failure(-32602, `Invalid params: ${what}`)
}

export function requireFolder({ cwd, mcpServers }) {
  requireParams(cwd?.startsWith('/'), 'cwd must be an absolute path')
  requireParams(Array.isArray(mcpServers), 'mcpServers is required')
}

export function textsOf(prompt) {
  requireParams(Array.isArray(prompt) && prompt.length, 'prompt is required')
  const texts = prompt.filter(({ type }) => type === 'text').map(({ text }) => text)
  requireParams(texts.every(Boolean), 'a text block is empty')
  return texts
}

export function methodNotFound() {
  throw new Failure(-32601, 'Method not found')
}

export function serve(methods, unknown = methodNotFound) {
  let initialized = false
  async function answer({ id, method, params }) {
    try {
      initialized ||= method === 'initialize'
      if (!initialized) throw new Failure(-32600, 'initialize must come first')
      // Sent as a request, a cancel does nothing.
      if (method === 'session/cancel' && id !== undefined) methodNotFound()
      const result = await (methods[method] ?? unknown)(params ?? {}, method)
      if (id !== undefined) send({ id, result })
    } catch (error) {
      const internal = { code: -32603, message: 'Internal error', data: { details: error.message } }
      if (id !== undefined) send({ id, error: error.body ?? internal })
    }
  }
  return createInterface({ input: process.stdin }).on('line', (line) => {
    const frame = JSON.parse(line)
    record(frame)
    if (frame.method) void answer(frame)
    else waiting.get(frame.id)?.(frame)
  })
}
