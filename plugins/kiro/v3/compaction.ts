import { AgentError, asText, type Params, type Peer, type Update } from '../../../gateway/api.ts'
import { explained } from '../errors.ts'
import { notice } from './meta.ts'

const COMPACT_MS = 600_000
const SILENCE_MS = 60_000

/** Compaction, on request or by itself. After one has failed, Kiro may never reply. */
export class Compaction {
  private requested?: { failure?: string }
  private giveUp?: (error: AgentError) => void
  private silence?: NodeJS.Timeout

  constructor(private readonly peer: Peer) {}

  async request(): Promise<void> {
    const requested: { failure?: string } = (this.requested = {})
    const params = { sessionId: this.peer.sessionId() }
    try {
      const reply = explained(this.peer.request('_kiro/session/compact', params, COMPACT_MS))
      if ((await this.watch(reply)).success === true) return
      const busy = 'Kiro did not compact the conversation. Try again once it is idle.'
      throw new AgentError('failed', requested.failure ?? busy)
    } finally {
      this.requested = undefined
    }
  }

  /** Waits for a reply, unless a failed compaction is followed by silence. */
  watch(reply: Promise<Params>): Promise<Params> {
    return new Promise<Params>((resolve, reject) => {
      this.giveUp = reject
      reply.then(resolve, reject)
    }).finally(() => {
      this.giveUp = undefined
      this.noteLife()
    })
  }

  /** The turn has gone on, so from here a silence is a long command or an open card. */
  noteLife(): void {
    clearTimeout(this.silence)
  }

  // The gateway announces the compaction that someone asked for.
  started(): Update[] {
    this.noteLife()
    return this.requested ? [] : [notice('info', 'Kiro is compacting the conversation.')]
  }

  completed(): Update[] {
    return this.requested ? [] : [notice('info', 'Kiro compacted the conversation.')]
  }

  failed(reason: unknown): Update[] {
    const cause = asText(reason)?.replace(/\.$/, '') ?? 'it gave no reason'
    const text = `Kiro could not compact the conversation: ${cause}.`
    const { giveUp, requested } = this
    const stuck = 'Kiro fell silent after it failed to compact the conversation. /clear forgets it.'
    this.noteLife()
    if (giveUp) this.silence = setTimeout(giveUp, SILENCE_MS, new AgentError('gone', stuck))
    if (!requested) return [notice('warning', text)]
    requested.failure = text
    return []
  }
}
