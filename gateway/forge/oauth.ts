// The device flow of RFC 8628, and the renewal of the tokens that it gives.
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../errors.ts'
import { outboundFetch } from '../outbound.ts'
import { oneLine } from '../text.ts'
import { ForgeError, type AccountState } from './contract.ts'

const DEVICE_GRANT = 'urn:ietf:params:oauth:grant-type:device_code'
const PATIENCE_MS = 30_000
const STEP_SECONDS = 5

export interface Grant {
  token: string
  refreshToken?: string
  expiresAt?: number
}

export interface OAuthParts {
  label: string
  site: string
  clientId: string
  code: string
  token: string
  scope: string
}

interface Answer {
  error?: string
  error_description?: string
  device_code?: string
  user_code?: string
  verification_uri?: string
  interval?: number
  expires_in?: number
  access_token?: string
  refresh_token?: string
}

export class OAuthClient {
  constructor(private readonly parts: OAuthParts) {}

  async begin(
    signal: AbortSignal,
  ): Promise<{ code: AccountState['code']; granted: Promise<Grant> }> {
    const answer = await this.post(this.parts.code, { scope: this.parts.scope })
    const { user_code: text, verification_uri: url = '' } = answer
    if (!text || !/^https?:\/\//.test(url)) throw this.refusal(answer)
    return { code: { text, url }, granted: this.wait(answer, signal) }
  }

  async renew(refreshToken: string): Promise<Grant> {
    const fields = { grant_type: 'refresh_token', refresh_token: refreshToken }
    return this.grantIn(await this.post(this.parts.token, fields))
  }

  private async wait(begun: Answer, signal: AbortSignal): Promise<Grant> {
    const fields = { grant_type: DEVICE_GRANT, device_code: begun.device_code ?? '' }
    const until = Date.now() + (begun.expires_in ?? 0) * 1000
    let seconds = begun.interval ?? STEP_SECONDS
    while (Date.now() < until) {
      await sleep(seconds * 1000, undefined, { signal })
      // One request that is lost need not end it.
      const answer = await this.post(this.parts.token, fields).catch(() => undefined)
      signal.throwIfAborted()
      if (answer?.error === 'slow_down') seconds += STEP_SECONDS
      else if (answer && answer.error !== 'authorization_pending') return this.grantIn(answer)
    }
    throw this.refusal({ error: 'The code has expired.' })
  }

  private grantIn(answer: Answer): Grant {
    const { access_token: token, refresh_token: refreshToken, expires_in: seconds } = answer
    if (!token) throw this.refusal(answer)
    return { token, refreshToken, expiresAt: seconds ? Date.now() + seconds * 1000 : undefined }
  }

  private async post(path: string, fields: Record<string, string>): Promise<Answer> {
    const { site, clientId, label } = this.parts
    try {
      const response = await outboundFetch(site + path, {
        method: 'POST',
        headers: { accept: 'application/json' },
        body: new URLSearchParams({ client_id: clientId, ...fields }),
        redirect: 'error',
        signal: AbortSignal.timeout(PATIENCE_MS),
      })
      if (response.status >= 500) throw new Error(`It answered with ${response.status}.`)
      return (await response.json()) as Answer
    } catch (error) {
      throw new ForgeError('unreachable', `${label}’s sign-in failed. ${messageOf(error)}`)
    }
  }

  private refusal({ error = '', error_description: words = error }: Answer): ForgeError {
    const message = `${this.parts.label} did not sign Postern in. ${oneLine(words, 300)}`
    return new ForgeError('revoked', message)
  }
}
