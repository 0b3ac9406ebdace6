// What the stand-ins for GitHub and GitLab share: tokens, pages, ETags, a quota, and git over HTTP.
import { spawn } from 'node:child_process'
import { createHash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buffer, text } from 'node:stream/consumers'
import { DeviceFlow } from './device-flow.ts'
import { newId, Repository } from './repository.ts'

/** An answer other than a plain 200. It may be thrown. */
export class Answer {
  constructor(status, body, headers = {}) {
    Object.assign(this, { status, body, headers })
  }
}

export function refuse(status, message, more) {
  throw new Answer(status, { message, ...more })
}

/** A subclass gives `routes`, `words` and `rules`, and may refuse more in `admit`. */
export class ForgeServer {
  root = mkdtempSync(join(tmpdir(), 'postern-forge-'))
  repositories = new Map()
  tokens = new Map()
  users = new Map()
  oauth = new DeviceFlow(this)
  /** Each request to the API, as `{ method, path, status, login, at }`. */
  requests = []
  mostAtOnce = 0
  quota = { limit: 5000, used: 0, resetAt: Date.now() + 3_600_000 }
  /** Answers to give to the next requests, whatever they are. */
  interruptions = []
  #atOnce = 0

  async start() {
    this.server = createServer((request, response) => {
      this.serve(request, response).catch((error) => response.writeHead(500).end(error.stack))
    })
    await once(this.server.listen(0, '127.0.0.1'), 'listening')
    this.url = `http://127.0.0.1:${this.server.address().port}`
    return this
  }

  stop() {
    this.server.close().closeAllConnections()
    rmSync(this.root, { recursive: true, force: true })
  }

  newToken(login) {
    if (!this.users.has(login)) this.users.set(login, newId())
    const token = `${login}-${randomUUID()}`
    this.tokens.set(token, login)
    return token
  }

  newRepository(path, members) {
    const folder = join(this.root, `${path}.git`)
    this.repositories.set(path, new Repository({ path, folder, members, ...this.rules }))
    return this.repositories.get(path)
  }

  /** In any repository that this person may see. */
  findComment(login, id) {
    const seen = this.repositories.values().filter(({ members }) => members[login])
    return seen.map((repo) => repo.findComment(id)).find(Boolean)
  }

  admit() {}

  async serve(request, response) {
    const url = new URL(request.url, this.url)
    const [, path] = /^\/(.+?)\.git\//.exec(url.pathname) ?? []
    if (path) return this.serveGit(this.repositories.get(path), url, request, response)
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#atOnce)
    const sent = await text(request)
    const isOAuth = Object.values(this.rules.oauth).includes(url.pathname)
    const answer = isOAuth ? this.oauth.answer(url, request, sent) : this.api(url, request, sent)
    // So that a second request which was sent beside this one is seen.
    await new Promise((resolve) => setImmediate(resolve))
    this.#atOnce--
    const isText = typeof answer.body === 'string'
    const type = { 'content-type': isText ? 'text/plain' : 'application/json' }
    response.writeHead(answer.status, { ...type, ...answer.headers })
    response.end(isText ? answer.body : JSON.stringify(answer.body))
  }

  api(url, { method, headers }, sent) {
    const { quota, rules } = this
    const login = this.tokens.get(headers.authorization?.replace(/^(bearer|token) /i, ''))
    if (Date.now() >= quota.resetAt) Object.assign(quota, { used: 0, resetAt: Date.now() + 3.6e6 })
    let answer
    try {
      if (!login) refuse(401, this.words.badToken)
      if (this.interruptions.length) throw this.interruptions.shift()
      if (quota.used >= quota.limit) throw this.overQuota()
      this.admit({ method, headers, url })
      answer = this.route(method, url, { login, body: sent ? JSON.parse(sent) : {} })
    } catch (error) {
      if (!(error instanceof Answer)) throw error
      answer = error
    }
    if (method === 'GET' && answer.status === 200) {
      const etag = `W/"${createHash('sha1').update(JSON.stringify(answer.body)).digest('hex')}"`
      if (headers['if-none-match'] === etag) answer = new Answer(304)
      answer.headers.etag = etag
    }
    if (login && (answer.status !== 304 || !rules.unchangedIsFree)) quota.used++
    answer.headers[`${rules.limitHeader}-remaining`] = Math.max(quota.limit - quota.used, 0)
    answer.headers[`${rules.limitHeader}-reset`] = Math.ceil(quota.resetAt / 1000)
    this.requests.push({ method, path: url.pathname, status: answer.status, login, at: Date.now() })
    return answer
  }

  route(method, url, asked) {
    for (const [name, handle] of Object.entries(this.routes)) {
      const source = name.replace(/:(\w+)/g, '(?<$1>[^/]+)').replace(/\*(\w+)/, '(?<$1>.+)')
      const match = new RegExp(`^${source}$`).exec(`${method} ${url.pathname}`)
      if (!match) continue
      const named = Object.entries(match.groups ?? {})
      const params = Object.fromEntries(named.map(([key, raw]) => [key, decodeURIComponent(raw)]))
      const path = params.project ?? (params.owner && `${params.owner}/${params.name}`)
      const repo = this.repositories.get(path)
      if (path && !repo?.members[asked.login]) refuse(404, this.words.notFound)
      const query = Object.fromEntries(url.searchParams)
      const page = (items, wrap) => this.page(url, items, wrap)
      const result = handle({ ...params, ...asked, query, repo, page, server: this })
      if (result === undefined) refuse(404, this.words.notFound)
      return result instanceof Answer ? result : new Answer(200, result)
    }
    return refuse(404, this.words.notFound)
  }

  page(url, items, wrap = (found) => found) {
    const size = Math.min(Number(url.searchParams.get('per_page')) || this.rules.pageItems, 100)
    const page = Number(url.searchParams.get('page')) || 1
    const link = (rel, to) => {
      const other = new URL(url)
      other.searchParams.set('page', to)
      return `<${other}>; rel="${rel}"`
    }
    const links = [
      page > 1 ? link('prev', page - 1) : [],
      items.length > page * size ? link('next', page + 1) : [],
    ].flat()
    const body = wrap(items.slice((page - 1) * size, page * size))
    return new Answer(200, body, links.length ? { link: links.join(', ') } : {})
  }

  async serveGit(repo, url, request, response) {
    const basic = atob(request.headers.authorization?.replace(/^basic /i, '') ?? '')
    const login = this.tokens.get(basic.split(':')[1])
    if (!login) return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end()
    if (!repo?.members[login]) return response.writeHead(404).end()
    if (url.href.includes('git-receive-pack') && !repo.mayWrite(login))
      return response.writeHead(403).end()
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: this.root,
      GIT_HTTP_EXPORT_ALL: '1',
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      GIT_PROTOCOL: request.headers['git-protocol'],
    }
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] })
    request.pipe(backend.stdin.on('error', () => {}))
    const output = await buffer(backend.stdout)
    const end = output.indexOf('\r\n\r\n')
    const lines = output.subarray(0, end).toString().split('\r\n')
    const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')))
    return response.writeHead(Number.parseInt(Status), headers).end(output.subarray(end + 4))
  }
}
