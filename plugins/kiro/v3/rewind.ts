// A fork is reported to keep the prompt that it names, and its answer. So name the one before.
import { AgentError, asText, type Params, type Peer } from '../../../gateway/api.ts'
import { explained } from '../errors.ts'
import type { Handshake } from './handshake.ts'
import { withMeta } from './meta.ts'

export class Rewind {
  /** The session that is loaded only for its history. Nothing else that it says counts. */
  original?: string
  /** The ids of the user's messages that each session has replayed, in order. */
  private readonly replayed = new Map<unknown, string[]>()
  /** Those that a copy must hold. */
  private readonly expected = new Map<unknown, string>()

  constructor(
    private readonly peer: Peer,
    private readonly handshake: Handshake,
  ) {}

  noteReplay(sessionId: unknown, messageId: unknown): void {
    const ids = this.replayed.get(sessionId) ?? []
    // A message with several blocks is replayed as several chunks.
    if (typeof messageId === 'string' && ids.at(-1) !== messageId) ids.push(messageId)
    this.replayed.set(sessionId, ids)
  }

  async before(sessionId: string, messageId: string): Promise<string> {
    const request = (method: string, params: Params): Promise<Params> =>
      explained(this.peer.request(method, params))
    const session = { sessionId, cwd: this.peer.workspace.folder }
    this.original = sessionId
    await this.handshake.load({ ...session, mcpServers: [] }, (params) =>
      request('session/load', params),
    )
    const ids = this.replayed.get(sessionId) ?? []
    const kept = ids.slice(0, Math.max(0, ids.indexOf(messageId)))
    if (!kept.length) throw new AgentError('failed', 'Kiro holds nothing from before that message.')

    const point = { messageId: kept.at(-1), createdReason: 'rewind' }
    const copy = asText((await request('session/fork', withMeta(session, point))).sessionId)
    if (!copy) throw new AgentError('failed', 'Kiro made no copy of the conversation.')
    this.expected.set(copy, kept.at(-1) ?? '')
    // This ends its MCP servers. Older releases have no such method.
    await request('session/close', { sessionId }).catch(() => undefined)
    return copy
  }

  /** No recording shows where a fork ends, so a copy's own replay has to. */
  checkLoaded(sessionId: unknown): void {
    const last = this.expected.get(sessionId)
    if (last === undefined || this.replayed.get(sessionId)?.at(-1) === last) return
    throw new AgentError('failed', 'Kiro’s copy of the conversation ends at another message.')
  }
}
