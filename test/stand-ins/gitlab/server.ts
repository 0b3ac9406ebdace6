// GitLab's REST API, as far as Postern uses it, after its documentation and its source.
import { Answer, ForgeServer } from '../forge/server.ts'
import { codeRoutes } from './code.ts'
import { threadRoutes } from './threads.ts'

export class GitLabServer extends ForgeServer {
  routes = { ...threadRoutes, ...codeRoutes }
  words = { badToken: '401 Unauthorized', notFound: '404 Not found' }
  /** Earlier releases name the user `ghost`. */
  editorOfUnedited = null
  rules = {
    pageItems: 20,
    reactionsTouch: true,
    limitHeader: 'ratelimit',
    oauth: { code: '/oauth/authorize_device', token: '/oauth/token' },
    oauthErrorStatus: 400,
  }

  overQuota() {
    const seconds = Math.ceil((this.quota.resetAt - Date.now()) / 1000)
    return new Answer(429, 'Retry later\n', { 'retry-after': seconds })
  }

  /** Turns the next request away. */
  throttle(seconds) {
    const error = 'This endpoint has been requested too many times. Try again later.'
    const headers = seconds ? { 'retry-after': seconds } : {}
    this.interruptions.push(new Answer(429, { message: { error } }, headers))
  }
}
