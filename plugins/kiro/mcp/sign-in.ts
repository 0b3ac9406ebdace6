import { messageOf, Refusal, type Author, type Params, type Peer } from '../../../gateway/api.ts'
import type { Context } from '../context.ts'
import { SIGN_IN_MS } from '../global/servers.ts'
import { heardFrom } from './heard.ts'
import { readLive, reset, settle } from './live.ts'
import { readReturn, visit } from './relay.ts'
import { claimSecrets } from './secrets.ts'

const SETTLE_MS = 10_000

/** One run of Kiro's own OAuth flow, for one server in one process. */
export class SignIn {
  /** Where the user consents. Nothing if the attempt ended without asking. */
  readonly asked: Promise<URL | undefined>
  /** Never rejects: a failure is in `error`. */
  readonly ended: Promise<void>
  /** Only while it waits. */
  url?: URL
  error?: string
  isOver = false

  constructor(
    private readonly context: Context,
    readonly peer: Peer,
    readonly server: string,
    entry: Params,
    by: Author,
  ) {
    const asking = Promise.withResolvers<URL | undefined>()
    const heard = heardFrom(peer)
    heard.tokensKey = undefined
    heard.takeUrl = (text) => {
      const url = URL.parse(text)
      // The server names it, and it becomes a link.
      if (!this.url && url && /^https?:$/.test(url.protocol)) asking.resolve((this.url = url))
    }
    this.asked = asking.promise
    this.ended = this.run(entry, by)
      .catch((error: unknown) => void (this.error = messageOf(error)))
      .finally(() => {
        heard.takeUrl = this.url = undefined
        this.isOver = true
        asking.resolve(undefined)
      })
  }

  /** Resolves once the server is connected. After a wrong paste the sign-in still waits. */
  async finish(pasted: string): Promise<void> {
    if (!this.url) throw new Refusal('conflict', 'That sign-in is over. Begin it again.')
    await visit(readReturn(this.url, pasted), this.context.host.ports(this.peer.workspace))
    await this.ended
    if (this.error) throw new Refusal('conflict', this.error)
  }

  private async run(entry: Params, by: Author): Promise<void> {
    const { peer, server } = this
    const interrupted = 'The sign-in was cut short, as Kiro was stopped. Begin it again.'
    await reset(peer, { serverName: server, startOAuth: true }, SIGN_IN_MS + SETTLE_MS).catch(
      (error: unknown) => {
        throw error instanceof Refusal ? error : new Error(interrupted)
      },
    )
    await settle(peer, [server], SETTLE_MS)
    const heard = heardFrom(peer)
    const { state, error } = readLive(heard.server(server) ?? {}, entry)
    const { host } = this.context
    if (heard.tokensKey) claimSecrets(host, heard.tokensKey, server)
    if (state !== 'connected') throw new Error(error ?? 'The sign-in was refused or timed out.')
    host.audit('server_signed_in', by, { server })
  }
}
