// OAuth's device flow (RFC 8628), with refresh tokens that work once.
import { randomUUID } from 'node:crypto'

export class DeviceFlow {
  clientId = 'postern-client'
  /** Zero for tokens that do not expire. */
  tokenSeconds = 0
  asked = []
  refreshTokens = new Map()

  constructor(server) {
    this.server = server
  }

  /** What a person does on the forge's page. With no login, they decline. */
  decide(userCode, login) {
    Object.assign(
      this.asked.find(({ code }) => code === userCode),
      { login, decided: true },
    )
  }

  answer(url, { headers }, sent) {
    const { oauth, oauthErrorStatus } = this.server.rules
    const form = Object.fromEntries(new URLSearchParams(sent))
    let body = { error: 'invalid_client' }
    if (form.client_id === this.clientId)
      body = url.pathname === oauth.code ? this.begin(form) : this.exchange(form)
    const status = body.error ? oauthErrorStatus : 200
    // As GitHub does.
    const isForm = !headers.accept?.includes('json')
    return { status, headers: {}, body: isForm ? new URLSearchParams(body).toString() : body }
  }

  begin({ scope }) {
    const asked = { device: randomUUID(), code: `WXYZ-${1000 + this.asked.length}`, scope, at: 0 }
    this.asked.push(asked)
    return {
      device_code: asked.device,
      user_code: asked.code,
      verification_uri: `${this.server.url}/device`,
      expires_in: 300,
      interval: 1,
    }
  }

  exchange({ grant_type: type, device_code: device, refresh_token: refreshToken }) {
    if (type === 'refresh_token') {
      const earlier = this.refreshTokens.get(refreshToken)
      if (!earlier) return { error: 'invalid_grant' }
      this.refreshTokens.delete(refreshToken)
      this.server.tokens.delete(earlier.token)
      return this.grant(earlier.login)
    }
    if (type !== 'urn:ietf:params:oauth:grant-type:device_code')
      return { error: 'unsupported_grant_type' }
    const asked = this.asked.find((each) => each.device === device && !each.used)
    if (!asked) return { error: 'invalid_grant' }
    if (Date.now() - asked.at < 990) return { error: 'slow_down' }
    asked.at = Date.now()
    if (!asked.decided) return { error: 'authorization_pending' }
    asked.used = true
    return asked.login ? this.grant(asked.login) : { error: 'access_denied' }
  }

  grant(login) {
    const token = this.server.newToken(login)
    if (!this.tokenSeconds) return { access_token: token, token_type: 'bearer' }
    const refreshToken = randomUUID()
    this.refreshTokens.set(refreshToken, { login, token })
    return { access_token: token, refresh_token: refreshToken, expires_in: this.tokenSeconds }
  }
}
