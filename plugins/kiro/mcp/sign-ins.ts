import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal, type Author, type Params, type Peer } from '../../../gateway/api.ts'
import type { Context } from '../context.ts'
import type { ServerList } from './contract.ts'
import { settle } from './live.ts'
import type { Lookout } from './lookout.ts'
import { SignIn } from './sign-in.ts'

const SETTLE_MS = 10_000
const ADDRESS_MS = 30_000

/** One sign-in at a time, because Kiro's request to open an address names no server. */
export class SignIns {
  private latest?: SignIn

  constructor(
    private readonly context: Context,
    private readonly lookout: Lookout,
    private readonly onSignedIn: (server: string) => void,
  ) {}

  shown(): ServerList['signIn'] {
    const { latest } = this
    return latest && { server: latest.server, url: latest.url?.href, error: latest.error }
  }

  /** Returns where to consent, or nothing if the server has connected without that. */
  async begin(server: string, entry: Params, by: Author): Promise<string | undefined> {
    if (!entry.url || entry.disabled === true) {
      throw new Refusal('conflict', 'Only a remote server that is enabled has a sign-in.')
    }
    if (this.latest?.server !== server) await this.cancel(this.latest?.server)
    return this.lookout.use((peer) => this.beginIn(peer, server, entry, by))
  }

  /** A project's own server is known only to its chats' processes. */
  async beginIn(
    peer: Peer,
    server: string,
    entry: Params,
    by: Author,
  ): Promise<string | undefined> {
    if (!this.waiting()) await settle(peer, [server], SETTLE_MS)
    const signIn = this.waiting() ?? this.start(peer, server, entry, by)
    if (signIn.server !== server) {
      throw new Refusal('conflict', `First finish the sign-in to ${signIn.server}.`)
    }
    const url = await Promise.race([signIn.asked, sleep(ADDRESS_MS, null, { ref: false })])
    if (url === null) throw new Refusal('unavailable', 'Kiro has given no address to sign in at.')
    if (signIn.error) throw new Refusal('conflict', signIn.error)
    return url?.href
  }

  /** Returns the server's name. */
  async finish(pasted: string): Promise<string> {
    const signIn = this.waiting()
    if (!signIn) throw new Refusal('conflict', 'No sign-in is waiting. Begin it again.')
    await signIn.finish(pasted)
    return signIn.server
  }

  /** Kiro has no way to end an attempt but to be stopped. One in a chat runs out by itself. */
  async cancel(server: string | undefined): Promise<void> {
    const { latest, lookout } = this
    if (!latest || latest.server !== server) return
    if (!latest.isOver && latest.peer !== lookout.peer) return
    this.latest = undefined
    if (!latest.isOver) await lookout.stop()
  }

  private waiting(): SignIn | undefined {
    return this.latest?.isOver ? undefined : this.latest
  }

  private start(peer: Peer, server: string, entry: Params, by: Author): SignIn {
    const signIn = new SignIn(this.context, peer, server, entry, by)
    if (peer === this.lookout.peer) void this.lookout.use(() => signIn.ended)
    void signIn.ended.then(() => signIn.error ?? this.onSignedIn(server))
    return (this.latest = signIn)
  }
}
