import { isDeepStrictEqual } from 'node:util'
import { messageOf, Refusal } from '../errors.ts'
import { outboundFetch } from '../outbound.ts'
import type { Host } from '../plugin/contract.ts'
import { isRepoPath, pathAt } from './addresses.ts'
import { ForgeError, type Account, type AccountState, type Forge } from './contract.ts'
import type { Repo, Repository } from './contract.ts'
import type { Driver, ForgeKind, ForgeSettings } from './driver.ts'
import type { Grant, OAuthClient } from './oauth.ts'
import type { Rest } from './rest.ts'

const RENEW_AHEAD_MS = 10 * 60_000

interface Session {
  driver: Driver
  rest: Rest
}

/** One account on one forge, for as long as the settings name it. */
export class Connection implements Forge {
  readonly name: string
  readonly label: string
  readonly limits: Forge['limits']
  private session?: Promise<Session>
  private renewal?: Promise<void>
  private signingIn: Pick<AccountState, 'code' | 'problem'> = {}

  constructor(
    private readonly kind: ForgeKind,
    private host: Host,
    private settings: ForgeSettings,
  ) {
    ;({ name: this.name, label: this.label, limits: this.limits } = kind)
  }

  readonly account: Account = {
    state: () => ({
      connected: Boolean(this.settings.token && this.url && !this.mismatch()),
      url: this.url,
      fixed: this.host.isFixed('token'),
      rights: this.kind.rights,
      canSignIn: Boolean(this.kind.oauth && this.settings.clientId),
      problem: this.mismatch(),
      ...this.signingIn,
    }),
    me: () => this.open().then(({ driver, rest }) => driver.me(rest)),
    connect: (token, url) => this.connect(token, url),
    signIn: () => this.signIn(),
    disconnect: () => this.save({}),
  }

  readonly git: Forge['git'] = {
    addressOf: (path) => `${this.locate().site}/${checked(path)}.git`,
    pathAt: (address) => this.url && pathAt(this.locate().site, address),
    loginFor: async (address) =>
      this.account.state().connected && address.startsWith('http') && this.git.pathAt(address)
        ? { user: this.kind.gitUser, password: await this.token() }
        : undefined,
  }

  /** Goes on under a restarted plugin if the account is the same. Otherwise it gives up its token. */
  carryOn(host: Host, settings: ForgeSettings): boolean {
    const isSame = isDeepStrictEqual(given(settings), given(this.settings))
    if (isSame) this.host = host
    else this.settings = { ...this.settings, token: undefined }
    return isSame
  }

  async repositories(): Promise<Repository[]> {
    const { driver, rest } = await this.open()
    return driver.repositories(rest)
  }

  async repo(path: string): Promise<Repo> {
    const { driver, rest } = await this.open()
    return driver.repo(rest, checked(path))
  }

  private get url(): string | undefined {
    return this.settings[this.kind.urlKey]
  }

  private locate(url = this.url): { site: string; api: string } {
    if (url) return this.kind.locate(url.replace(/\/+$/, ''))
    const problem = this.mismatch() ?? `${this.label} has no address. Give it under Forges.`
    throw new ForgeError('revoked', problem)
  }

  /** Why the token may not go to the address in force: it was given for another. */
  private mismatch(): string | undefined {
    const { host, kind, label, url } = this
    const { token, tokenUrl = url } = this.settings
    const fromOutside = `${label}’s token comes from the environment`
    const cure = 'Set the address in the environment too.'
    if (!token) return undefined
    if (!url) return host.isFixed('token') ? `${fromOutside}. ${cure}` : undefined
    const isHere = (other?: string): boolean =>
      other !== undefined && this.locate(other).api === this.locate().api
    if (!host.isFixed('token'))
      return isHere(tokenUrl)
        ? undefined
        : `${label}’s token was given for ${tokenUrl}, so it is not sent to ${url}. Connect anew.`
    return host.isFixed(kind.urlKey) || isHere(kind.defaultUrl)
      ? undefined
      : `${fromOutside}, so it is not sent to ${url}, which comes from config.json. ${cure}`
  }

  private async open(): Promise<Session> {
    const report = (problem?: string): void => this.host.report(problem)
    return (this.session ??= this.start(this.locate().api, () => this.token(), report))
  }

  private async start(
    api: string,
    token: () => Promise<string>,
    report?: Host['report'],
  ): Promise<Session> {
    const [driver, { Rest }] = await Promise.all([this.kind.load(), import('./rest.ts')])
    const { host, label, limits } = this
    const send = driver.sendWith?.(outboundFetch) ?? outboundFetch
    const mask = (text: string): string => host.mask(text)
    const { pageSize } = driver
    return { driver, rest: new Rest({ api, label, limits, pageSize, send, token, mask, report }) }
  }

  private async token(): Promise<string> {
    const mismatch = this.mismatch()
    if (mismatch) throw new ForgeError('revoked', mismatch)
    const { token, refreshToken, expiresAt = Infinity } = this.settings
    const isDue = expiresAt - Date.now() < RENEW_AHEAD_MS && !this.host.isFixed('token')
    if (token && refreshToken && isDue)
      await (this.renewal ??= this.renew(refreshToken).finally(() => (this.renewal = undefined)))
    if (this.settings.token) return this.settings.token
    throw notConnected(this.label)
  }

  private async renew(refreshToken: string): Promise<void> {
    const grant = await (await this.oauth()).renew(refreshToken)
    if (!this.settings.token) return
    this.settings = { ...this.settings, ...grant, tokenUrl: this.url }
    this.save(grant)
  }

  private async connect(token: string, url = this.url): Promise<string> {
    const { driver, rest } = await this.start(this.locate(url).api, async () => token)
    const login = await driver.me(rest)
    if (!login) throw new Refusal('invalid', `${url} does not answer as ${this.label} does.`)
    this.save({ token }, url)
    return login
  }

  private async signIn(): Promise<void> {
    if (this.signingIn.code) return
    const { code, granted } = await (await this.oauth()).begin(this.host.signal)
    this.signingIn = { code }
    granted
      .then((grant) => {
        this.signingIn = {}
        this.save(grant)
      })
      .catch((error: unknown) => (this.signingIn = { problem: messageOf(error) }))
  }

  private async oauth(): Promise<OAuthClient> {
    const [{ oauth }, { clientId }] = [this.kind, this.settings]
    if (!oauth || !clientId)
      throw new Refusal('conflict', `${this.label} has no client id to sign in with. Use a token.`)
    const { OAuthClient } = await import('./oauth.ts')
    const { label } = this
    return new OAuthClient({ ...oauth, ...this.locate(), clientId, label })
  }

  /** What an earlier sign-in left must not outlast its token. */
  private save({ token, refreshToken, expiresAt }: Partial<Grant>, url = this.url): void {
    const moved = url !== this.url && { [this.kind.urlKey]: url }
    this.host.save({ token, tokenUrl: token && url, refreshToken, expiresAt, ...moved })
  }
}

export function notConnected(label: string): ForgeError {
  return new ForgeError('revoked', `${label} is not connected. Connect it under Forges.`)
}

function given(settings: ForgeSettings): object {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined))
}

function checked(path: string): string {
  if (isRepoPath(path)) return path
  throw new Refusal('invalid', 'Name a repository by its path, such as acme/site.')
}
