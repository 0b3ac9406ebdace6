// Kiro's OAuth flow: discovery, registration, PKCE, and a return to a loopback port of its own.
// What it learns goes to the client if that has declared `secretStorage`, and else dies with it.
import { createHash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { fetchLocal, Unauthorized } from './mcp-transports.js'
import { request } from './rpc.js'

const memory = new Map()

async function json(url, body) {
  const response = await fetchLocal(url, body && { method: 'POST', body })
  const result = await response.json()
  if (!response.ok) throw new Error(`OAuth failed: ${result.error}`)
  return result
}

export class Authorization {
  constructor(entry, client, isInteractive) {
    Object.assign(this, { entry, declared: client.declared, isInteractive })
    const identity = JSON.stringify([entry.url.toLowerCase(), entry.headers, entry.oauth])
    this.prefix = `kiro.mcp.${createHash('sha256').update(identity).digest('hex')}.`
  }

  async get(kind) {
    const key = this.prefix + kind
    if (!this.declared.secretStorage) return memory.get(key)
    return JSON.parse((await request('_kiro/secret/get', { key })).result?.value ?? 'null')
  }

  async store(kind, value) {
    const key = this.prefix + kind
    if (!this.declared.secretStorage) return void memory.set(key, value)
    const { error } = await request('_kiro/secret/store', { key, value: JSON.stringify(value) })
    if (error) throw new Error(error.message)
  }

  async token() {
    return (await this.get('tokens'))?.access_token
  }

  async authorize(challenge, signal) {
    if (!this.isInteractive || !this.declared.openExternalUrl)
      throw new Unauthorized('Unauthorized')
    const resource = await json(/resource_metadata="(.+?)"/.exec(challenge)[1])
    const issuer = resource.authorization_servers[0]
    const endpoints = await json(`${issuer}/.well-known/oauth-authorization-server`)
    const listener = createServer().listen(0, '127.0.0.1')
    await once(listener, 'listening')
    try {
      const redirect_uri = `http://localhost:${listener.address().port}/oauth/callback`
      const client = await this.register(endpoints, redirect_uri)
      const [state, verifier] = [randomUUID(), randomUUID()]
      await this.store('verifier', verifier)
      const query = new URLSearchParams({
        response_type: 'code',
        client_id: client.client_id,
        code_challenge: createHash('sha256').update(verifier).digest('base64url'),
        code_challenge_method: 'S256',
        redirect_uri,
        state,
        resource: this.entry.url,
      })
      await request('_kiro/openExternalUrl', {
        url: `${endpoints.authorization_endpoint}?${query}`,
      })
      const code = await codeFrom(listener, state, signal)
      const grant = { ...client, code, redirect_uri, code_verifier: await this.get('verifier') }
      await this.store('tokens', await json(endpoints.token_endpoint, new URLSearchParams(grant)))
    } finally {
      listener.close()
    }
  }

  async register({ registration_endpoint: endpoint }, redirect) {
    const { clientId, clientSecret = '' } = this.entry.oauth ?? {}
    if (clientId) return { client_id: clientId, client_secret: clientSecret }
    if (!endpoint) throw new Error('The server does not support dynamic client registration')
    const known = await this.get('client')
    const client = known ?? (await json(endpoint, JSON.stringify({ redirect_uris: [redirect] })))
    await this.store('client', client)
    return client
  }
}

async function codeFrom(listener, state, signal) {
  for (;;) {
    const [{ url }, response] = await once(listener, 'request', { signal }).catch(() => {
      throw new Unauthorized('Connection timed out')
    })
    const { pathname, searchParams } = new URL(url, 'http://localhost')
    const isOurs = pathname === '/oauth/callback' && searchParams.get('state') === state
    const code = isOurs && searchParams.get('code')
    response.writeHead(code ? 200 : 400, { connection: 'close' }).end()
    if (code) return code
    if (isOurs) throw new Unauthorized(searchParams.get('error'))
  }
}
