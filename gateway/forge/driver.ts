// What is particular to one kind of forge. `forgePlugin` makes a whole plugin of it.
import type { Forge, Repo, Repository } from './contract.ts'
import type { Rest, RestParts, Send } from './rest.ts'

export interface Driver extends Pick<RestParts, 'pageSize'> {
  /** For a forge with a client of its own. */
  sendWith?(send: Send): Send
  me(rest: Rest): Promise<string>
  repositories(rest: Rest): Promise<Repository[]>
  repo(rest: Rest, path: string): Repo
}

export interface ForgeKind extends Pick<Forge, 'name' | 'label' | 'limits'> {
  /** What a token must be allowed. */
  rights: string
  /** The setting that holds its address. */
  urlKey: 'url' | 'apiUrl'
  defaultUrl?: string
  /** Where its pages and repositories are, and its API, given that setting. */
  locate(url: string): { site: string; api: string }
  /** The name that goes with a token, for git. */
  gitUser: string
  /** The paths of its OAuth device flow, if it has one. */
  oauth?: { code: string; token: string; scope: string }
  load(): Promise<Driver>
}

export interface ForgeSettings {
  url?: string
  apiUrl?: string
  token?: string
  /** The address that a saved token was given for. */
  tokenUrl?: string
  clientId?: string
  refreshToken?: string
  expiresAt?: number
}
