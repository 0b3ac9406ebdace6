// That server over HTTP on a loopback port, behind an OAuth server whose user always consents.
import { createHash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { answer } from './mcp-server.js'

/** Given `clients`, which are secrets by their ids, it registers no others. */
export async function startRemote({ clients } = {}) {
  const secrets = new Map(Object.entries(clients ?? {}))
  const [codes, tokens] = [new Map(), new Set()]
  const routes = {
    '/mcp'({ body, headers }) {
      if (tokens.has(headers.authorization?.slice(7)))
        return [200, answer(JSON.parse(body), 'oauth')]
      return [401, {}, { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` }]
    },
    '/resource': () => [200, { authorization_servers: [origin] }],
    '/.well-known/oauth-authorization-server': () => [
      200,
      {
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: clients ? undefined : `${origin}/register`,
      },
    ],
    '/register'() {
      const client = { client_id: randomUUID(), client_secret: randomUUID() }
      secrets.set(client.client_id, client.client_secret)
      return [201, client]
    },
    '/authorize'({ query }) {
      if (!secrets.has(query.client_id)) return [400, { error: 'invalid_client' }]
      const code = randomUUID()
      codes.set(code, query)
      return [302, {}, { location: `${query.redirect_uri}?code=${code}&state=${query.state}` }]
    },
    '/token'({ body }) {
      const grant = Object.fromEntries(new URLSearchParams(body))
      const asked = codes.get(grant.code)
      codes.delete(grant.code)
      const isRight =
        asked?.code_challenge ===
          createHash('sha256').update(grant.code_verifier).digest('base64url') &&
        asked.redirect_uri === grant.redirect_uri &&
        secrets.get(asked.client_id) === grant.client_secret
      if (!isRight) return [400, { error: 'invalid_grant' }]
      const token = `token-${randomUUID()}`
      tokens.add(token)
      return [200, { access_token: token, token_type: 'Bearer' }]
    },
  }
  async function serve(request, response) {
    const { pathname, searchParams } = new URL(request.url, origin)
    const [query, body] = [Object.fromEntries(searchParams), await text(request)]
    const [status, result, headers] = routes[pathname]?.({
      query,
      body,
      headers: request.headers,
    }) ?? [404, {}]
    response
      .writeHead(status, headers)
      .end(typeof result === 'string' ? result : JSON.stringify(result))
  }
  const server = createServer((...pair) => void serve(...pair)).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const origin = `http://127.0.0.1:${server.address().port}`
  return { url: `${origin}/mcp`, tokens, close: () => server.close().closeAllConnections() }
}

/** Where a browser that opens this address ends up. */
export async function consent(url) {
  return (await fetch(url, { redirect: 'manual' })).headers.get('location')
}
