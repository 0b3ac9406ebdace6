// MCP servers for the Kiro simulator to connect to.
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { startRemote } from '../stand-ins/kiro/mcp-remote.js'
import { ROOT } from './gateway.ts'

export { consent } from '../stand-ins/kiro/mcp-remote.js'

export const SERVERS = '/api/kiro/servers'

/** A local server's entry. It connects if its key begins `key-of-`. */
export function notes(key = 'key-of-ada') {
  const args = [join(ROOT, 'test/stand-ins/kiro/mcp-server.js')]
  return { command: 'node', args, env: { NOTES_KEY: key } }
}

export async function remote(options) {
  const server = await startRemote(options)
  onTestFinished(server.close)
  return server
}

export function addServers(gateway, mcpServers) {
  return gateway.json(SERVERS, { text: JSON.stringify({ mcpServers }) })
}

/** Resolves with the server once Kiro finds it in this state. It polls, as the page does. */
export function serverIn(gateway, name, state) {
  const look = async () => {
    const list = await gateway.json(`${SERVERS}/watch`, {})
    const server = list.servers.find((each) => each.name === name)
    if (server?.live?.state !== state) throw new Error(`Not yet ${state}: ${JSON.stringify(list)}`)
    return server
  }
  return vi.waitFor(look, { timeout: 45_000, interval: 100 })
}

/** Resolves with what /mcp says, once that matches. */
export function statusIn(chat, pattern) {
  const look = async () => {
    const text = await chat.command('/mcp')
    if (!pattern.test(text)) throw new Error(`Not yet ${pattern}: ${text}`)
    return text
  }
  return vi.waitFor(look, { timeout: 45_000, interval: 200 })
}
