import { randomUUID } from 'node:crypto'
import { AgentError, asText, RpcError, type Peer } from '../../../gateway/api.ts'

/** The messages offered to a running turn. Each is read there or taken back, never both. */
export class Steers {
  /** Whether the model has any reason to write a marker. */
  anyRead = false
  /** The gateway's ids, by Kiro's. */
  private readonly unread = new Map<string, string>()
  private readonly read = new Set<string>()
  private readonly dropped = new Set<unknown>()
  private sending: Promise<unknown> = Promise.resolve()

  constructor(private readonly peer: Peer) {}

  offer(id: string, message: string): Promise<boolean> {
    const taken = this.send(id, message)
    this.sending = Promise.allSettled([this.sending, taken])
    return taken
  }

  injected(messageId: string): void {
    this.anyRead = true
    this.read.add(messageId)
    this.report()
  }

  /** Kiro empties its queue when a turn ends. */
  cleared(messageIds: unknown): void {
    if (Array.isArray(messageIds)) for (const id of messageIds) this.dropped.add(id)
  }

  /**
   * After a turn. A steer that crossed its end is still queued, and the gateway is about to send it
   * as a prompt. Only then is the queue cleared, since later steers can go unread after a clear.
   */
  async takeBack(): Promise<void> {
    await this.sending
    try {
      if ([...this.unread.keys()].every((id) => this.dropped.has(id))) return
      await this.peer.request('_session/steer/clear', { sessionId: this.peer.sessionId() })
    } catch (error) {
      if (error instanceof AgentError && error.kind === 'gone') throw error
      throw new AgentError('gone', 'Kiro would not give back an unread message, so it was stopped.')
    } finally {
      for (const ids of [this.unread, this.read, this.dropped]) ids.clear()
    }
  }

  private async send(id: string, message: string): Promise<boolean> {
    const messageId = `steer-${randomUUID()}`
    this.unread.set(messageId, id)
    const params = { sessionId: this.peer.sessionId(), message, messageId }
    const reply = await this.peer.request('_session/steer', params).catch((error: unknown) => {
      // Only a refusal shows that Kiro does not have it.
      if (error instanceof RpcError) return undefined
      throw error
    })
    if (!this.unread.delete(messageId)) return true
    if (reply?.queued !== true) return false
    this.unread.set(asText(reply.messageId) ?? messageId, id)
    this.report()
    return true
  }

  /** The news that a steer was read can overtake the reply that gives its id. */
  private report(): void {
    for (const [messageId, id] of this.unread) {
      if (!this.read.has(messageId)) continue
      this.unread.delete(messageId)
      this.peer.emit({ type: 'steered', id })
    }
  }
}
