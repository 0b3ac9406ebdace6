import {
  AgentError,
  asObject,
  asText,
  Refusal,
  RpcError,
  type Params,
  type Peer,
} from '../../gateway/api.ts'
import type { Context } from './context.ts'

const METHOD_NOT_FOUND = -32601
const UNKNOWN_METHOD = /^(\[PersistenceClassification\]|Unknown ext method)/

/** The v3 processes that are running, one for each workspace at most. */
export class Processes {
  private readonly peers = new Map<string, Peer>()

  constructor(private readonly context: Context) {}

  add(peer: Peer): void {
    const { id } = peer.workspace
    this.peers.set(id, peer)
    void peer.closed.then(() => this.peers.get(id) === peer && this.peers.delete(id))
  }

  all(): Peer[] {
    return [...this.peers.values()]
  }

  /** Runs `work` on a chat's process, which is started for it if need be. */
  async inChat<Result>(chat: string, work: (peer: Peer) => Promise<Result>): Promise<Result> {
    const { chats } = this.context.host
    const other = new Refusal('conflict', 'That needs a chat with Kiro’s v3 engine.')
    if (chats.get(chat).agent !== 'kiro') throw other
    return chats
      .withAgent(chat, async ({ id }) => {
        const peer = this.peers.get(id)
        if (!peer) throw other
        return work(peer)
      })
      .catch((error: unknown) => {
        // Such as being signed out, which a route should say too.
        throw error instanceof AgentError ? new Refusal('unavailable', error.message) : error
      })
  }
}

/** Calls one of Kiro's extensions. `feature` is its name for people, such as "workflows". */
export async function callKiro(
  peer: Peer,
  feature: string,
  method: string,
  params: Params = {},
  timeoutMs?: number,
): Promise<Params> {
  const result = await peer
    .request(method, { sessionId: peer.sessionId(), ...params }, timeoutMs)
    .catch((error: unknown) => {
      if (!(error instanceof RpcError)) throw error
      const details = asText(asObject(error.data).details)
      if (error.code === METHOD_NOT_FOUND || UNKNOWN_METHOD.test(details ?? '')) {
        const message = `This version of Kiro does not offer ${feature}. Update it on the set-up page.`
        throw new Refusal('unavailable', message)
      }
      throw new Refusal('conflict', `Kiro reported: ${details ?? error.message}`)
    })
  // Many of its failures are results like any other.
  if (result.success !== false) return result
  const reason = asText(result.message) ?? asText(result.error) ?? `${method} failed`
  throw new Refusal('conflict', `Kiro reported: ${reason}`)
}
