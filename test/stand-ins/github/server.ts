// GitHub's REST API, as far as Postern uses it, after its documentation and its OpenAPI description.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { Answer, ForgeServer, refuse } from '../forge/server.ts'
import { codeRoutes } from './code.ts'
import { graphRoutes } from './graphql.ts'
import { issueRoutes } from './issues.ts'

const SECONDARY = 'You have exceeded a secondary rate limit. Please wait a few minutes.'

export class GitHubServer extends ForgeServer {
  routes = { ...issueRoutes, ...codeRoutes, ...graphRoutes }
  /** Tokens of this kind cannot be given the right to read check runs. */
  fineGrained = new Set()
  words = { badToken: 'Bad credentials', notFound: 'Not Found' }
  rules = {
    sharedNumbers: true,
    foldsCase: true,
    unchangedIsFree: true,
    pageItems: 30,
    limitHeader: 'x-ratelimit',
    oauth: { code: '/login/device/code', token: '/login/oauth/access_token' },
    oauthErrorStatus: 200,
  }

  /** Logs are on another host, which takes no token. `status` is what it answers with. */
  storage = { logs: [], status: 200 }

  async start() {
    const { storage } = this
    storage.server = createServer(({ url, headers }, response) => {
      const status = headers.authorization ? 400 : storage.status
      response.writeHead(status).end(status === 200 ? storage.logs[url.slice(1)] : '')
    })
    await once(storage.server.listen(0, '127.0.0.1'), 'listening')
    return super.start()
  }

  stop() {
    this.storage.server.close().closeAllConnections()
    super.stop()
  }

  /** Returns its address. */
  keepLog(text) {
    const { server, logs } = this.storage
    return `http://127.0.0.1:${server.address().port}/${logs.push(text) - 1}`
  }

  overQuota() {
    return new Answer(403, { message: 'API rate limit exceeded for user ID 1.' })
  }

  /** Turns the next request away. */
  throttle(seconds) {
    const headers = seconds ? { 'retry-after': seconds } : {}
    this.interruptions.push(new Answer(403, { message: SECONDARY }, headers))
  }

  admit({ method, headers, url }) {
    const isFineGrained = this.fineGrained.has(headers.authorization.split(' ')[1])
    if (isFineGrained && url.pathname.includes('/check-runs'))
      refuse(403, 'Resource not accessible by personal access token')
    if (!headers['user-agent']) refuse(403, 'Please make sure your request has a User-Agent header')
    const recent = this.requests.filter((each) => each.status === 201 && each.at > Date.now() - 6e4)
    if (method === 'POST' && recent.length >= 80) refuse(403, SECONDARY)
  }
}
