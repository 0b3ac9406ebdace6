// A session's MCP servers. They connect in the background, and follow the user's mcp.json as it
// changes. Of a project's, only the remote ones are here: project.js runs the others.
import { mkdirSync, watch } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { kiroHome, knobs, readText } from './files.js'
import { Authorization } from './mcp-oauth.js'
import { overHttp, overStdio, Unauthorized } from './mcp-transports.js'
import { notify } from './rpc.js'

const HELLO = {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'kiro', version: '0' },
}

function entriesIn(folder) {
  try {
    return Object.entries(JSON.parse(readText(join(folder, 'settings/mcp.json'))).mcpServers)
  } catch {
    return []
  }
}

export class Servers {
  all = new Map()

  constructor(session) {
    this.session = session
    mkdirSync(join(kiroHome, 'settings'), { recursive: true })
    watch(join(kiroHome, 'settings'), () => this.load()).unref()
    this.load()
    this.tell()
  }

  load() {
    const remote = entriesIn(join(this.session.cwd, '.kiro')).filter(([, entry]) => entry?.url)
    const entries = new Map([...entriesIn(kiroHome), ...remote])
    for (const [name, server] of this.all) {
      if (isDeepStrictEqual(server.entry, entries.get(name))) continue
      server.link?.close()
      this.all.delete(name)
      this.tell()
    }
    for (const [name, entry] of entries) if (!this.all.has(name)) void this.connect(name, entry)
  }

  /** The time-out takes in a sign-in, and cannot be set over ten minutes. */
  async connect(name, entry, isInteractive = false) {
    this.all.get(name)?.link?.close()
    const server = { entry, status: { status: entry.disabled ? 'disabled' : 'connecting' } }
    this.all.set(name, server)
    this.tell()
    if (entry.disabled) return
    const signal = AbortSignal.timeout(Math.min(entry.timeout ?? knobs.mcpMs, 600_000))
    try {
      const oauth = entry.url && new Authorization(entry, this.session.client, isInteractive)
      server.link = oauth ? overHttp(entry, oauth) : overStdio(entry, this.session.cwd)
      server.status = { status: 'connected', ...(await catalogueOf(server.link, signal)) }
    } catch (error) {
      const failedAuthorization = error instanceof Unauthorized
      server.status = { status: 'failed', failedAuthorization, errorMessage: error.message }
    }
    this.tell()
  }

  tell() {
    const servers = [...this.all].map(([name, { status }]) => ({ name, ...status }))
    notify('_kiro/mcp/status', { sessionId: this.session.id, servers })
  }

  send(name, method, params) {
    const server = this.all.get(name)
    if (server?.status.status !== 'connected') throw new Error(`${name} is not connected`)
    return server.link.send(method, params)
  }
}

/** A prompt's `name` is its title, and `promptName` what the server calls it. */
async function catalogueOf(link, signal) {
  await link.send('initialize', HELLO, signal)
  const list = async (kind) => (await link.send(`${kind}/list`, {}, signal))[kind]
  return {
    tools: (await list('tools')).map((tool) => ({ ...tool, disabled: false })),
    prompts: (await list('prompts')).map(({ title, ...prompt }) => ({
      ...prompt,
      name: title ?? prompt.name,
      promptName: prompt.name,
    })),
    resources: await list('resources'),
  }
}

/** `find` gives the session that a request names. */
export function mcpMethods(find) {
  if (knobs.noMcpMethods) return {}
  return {
    /** It answers when the attempt has ended, and says nothing of how. */
    async '_kiro/mcp/resetServer'({ serverName, startOAuth, ...params }) {
      const { servers } = find(params)
      if (!servers.all.has(serverName)) throw new Error(`Unknown server: ${serverName}`)
      await servers.connect(serverName, servers.all.get(serverName).entry, startOAuth)
      return { success: true }
    },
    '_kiro/mcp/getPrompt': ({ serverName, promptName: name, arguments: values, ...params }) =>
      find(params).servers.send(serverName, 'prompts/get', { name, arguments: values }),
    '_kiro/mcp/getResource': ({ serverName, uri, ...params }) =>
      find(params).servers.send(serverName, 'resources/read', { uri }),
  }
}
