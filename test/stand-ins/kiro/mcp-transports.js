// How the simulator talks to an MCP server. It calls no host but this one.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'

export class Unauthorized extends Error {}

export function fetchLocal(url, init) {
  if (new URL(url).hostname !== '127.0.0.1') throw new Error(`fetch failed: ${url}`)
  return fetch(url, init)
}

function resultOf({ result, error }) {
  if (error) throw new Error(`MCP error ${error.code}: ${error.message}`)
  return result
}

export function overStdio({ command, args = [], env }, cwd) {
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env } })
  const lines = createInterface({ input: child.stdout })
  let [stderr, id] = ['', 0]
  child.stderr.on('data', (data) => (stderr += data))
  child.stdin.on('error', () => {})
  const closed = once(child, 'close').then(() => {
    throw new Error(`Connection closed: ${stderr}`)
  })
  closed.catch(() => {})
  return {
    async send(method, params, signal) {
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`)
      const [line] = await Promise.race([once(lines, 'line', { signal }), closed])
      return resultOf(JSON.parse(line))
    },
    close: () => child.kill(),
  }
}

export function overHttp({ url, headers }, oauth) {
  async function post(message, signal) {
    const token = await oauth.token()
    return fetchLocal(url, {
      method: 'POST',
      headers: { ...headers, ...(token && { Authorization: `Bearer ${token}` }) },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...message }),
      signal,
    })
  }
  return {
    async send(method, params, signal) {
      let response = await post({ method, params }, signal)
      if (response.status === 401) {
        await oauth.authorize(response.headers.get('www-authenticate'), signal)
        response = await post({ method, params }, signal)
      }
      if (!response.ok) throw new Error(`HTTP ${response.status}: ${await response.text()}`)
      return resultOf(await response.json())
    },
    close() {},
  }
}
