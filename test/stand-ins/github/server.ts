// GitHub's REST API, as far as Postern uses it, after its documentation and its OpenAPI description.
import { Answer, ForgeServer, refuse } from '../forge/server.ts'
import { codeRoutes } from './code.ts'
import { issueRoutes } from './issues.ts'

const SECONDARY = 'You have exceeded a secondary rate limit. Please wait a few minutes.'

export class GitHubServer extends ForgeServer {
  routes = { ...issueRoutes, ...codeRoutes }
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
