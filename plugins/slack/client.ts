import { LogLevel, webApi, type Logger } from '@slack/bolt'
import type { Host } from '../../gateway/api.ts'
import { Budget, type Method, type Urgency } from './budget.ts'
import { explain, waitOf } from './errors.ts'
import { SCOPES, type App } from './manifest.ts'

const CALL_MS = 15_000

/** The web client's own function for a dotted name, which has the types of that method. */
type At<Tree, Path> = Path extends `${infer Head}.${infer Rest}`
  ? At<Tree[Head & keyof Tree], Rest>
  : Tree[Path & keyof Tree]
type Call<Name> = Extract<At<webApi.WebClient, Name>, (args: never) => unknown>

export interface Identity {
  user: string
  name: string
  team: string
  teamName: string
  missingScopes: string[]
}

const ignore = (): void => undefined

/** Bolt's log would hold people's messages, and each failure is reported in our own words. */
export const silent: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
}

/** By default the web client retries for half an hour, and one 429 holds up all its calls. */
export function clientOptions(host: Host, apiUrl: string): webApi.WebClientOptions {
  return {
    slackApiUrl: apiUrl,
    fetch: (url, init) => host.fetch(url, init),
    timeout: CALL_MS,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  }
}

/** The Web API with the bot's token, on the gateway's way out and within Slack's limits. */
export class Client {
  private readonly web: webApi.WebClient
  private readonly budget = new Budget()
  private me?: Identity

  constructor(
    host: Host,
    private readonly app: App,
  ) {
    const options = { ...clientOptions(host, app.apiUrl), logger: silent }
    this.web = new webApi.WebClient(app.botToken, options)
  }

  async call<Name extends Method>(
    method: Name,
    args: Parameters<Call<Name>>[0],
    urgency: Urgency = 'urgent',
  ): Promise<Awaited<ReturnType<Call<Name>>>> {
    this.budget.spend(method, urgency)
    try {
      const answer = await this.web.apiCall(method, args as Record<string, unknown> | undefined)
      return answer as Awaited<ReturnType<Call<Name>>>
    } catch (error) {
      const waitMs = waitOf(error)
      if (waitMs !== undefined) throw this.budget.pause(method, waitMs)
      throw explain(error, 'bot', this.app.apiUrl)
    }
  }

  /** Asks Slack whose token this is. */
  async identify(): Promise<Identity> {
    const answer = await this.call('auth.test', {})
    const granted = answer.response_metadata?.scopes ?? SCOPES
    this.me = {
      user: answer.user_id ?? '',
      name: answer.user ?? '',
      team: answer.team_id ?? '',
      teamName: answer.team ?? '',
      missingScopes: SCOPES.filter((scope) => !granted.includes(scope)),
    }
    return this.me
  }

  async team(): Promise<string> {
    return (this.me ?? (await this.identify())).team
  }
}

/** Slack gives an address for a socket only to a good app-level token. */
export async function verifyAppToken(host: Host, { appToken, apiUrl }: App): Promise<void> {
  const web = new webApi.WebClient(appToken, { ...clientOptions(host, apiUrl), logger: silent })
  await web.apps.connections.open().catch((error: unknown) => {
    // Slack counts calls by app, so it has recognised the token of one that it slows down.
    if (waitOf(error) === undefined) throw explain(error, 'app-level', apiUrl)
  })
}
