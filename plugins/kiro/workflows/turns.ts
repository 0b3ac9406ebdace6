import { AgentError, asObjects, asText } from '../../../gateway/api.ts'
import type { Params, Peer, Update } from '../../../gateway/api.ts'
import type { Turns } from '../v3/turns.ts'
import { Runs, type Run } from './runs.ts'

/** When a run pauses or ends, Kiro is reported to begin a turn about it within milliseconds. */
const FOLLOW_UP_MS = 1000

/**
 * Keeps every run inside a turn, whoever began it. That gives it the turn's checkpoint, receipt,
 * rights, budgets and /stop.
 */
export class WorkflowTurns {
  private readonly runs: Runs
  /** Set while a turn is there for the runs. */
  private turn?: { stop: AbortController; runs: Set<Run>; isPrompted: boolean }

  constructor(
    private readonly peer: Peer,
    private readonly turns: Turns,
  ) {
    this.runs = Runs.of(peer)
  }

  /** Whether a turn that Kiro begins now is about a run, and so part of this one. */
  get expectsReport(): boolean {
    return this.turn?.isPrompted === true && this.turn.runs.size > 0
  }

  /** Carries out /workflow, and leaves any other prompt to `prompt`. */
  take(params: Params, prompt: () => Promise<Params>): Promise<Params> {
    const texts = asObjects(params.prompt).flatMap(({ text }) => asText(text) ?? [])
    const [, args] = /^\/workflow\s+(\S.*)$/s.exec(texts.pop() ?? '') ?? []
    if (!args) return this.cover(prompt)
    if (texts.length) this.peer.emit({ type: 'unheard', text: texts.join('\n\n') })
    return this.cover(async (signal, runs) => {
      const { carryOut } = await import('./orders.ts')
      runs.add(await carryOut(this.peer, args, signal))
      return { stopReason: 'end_turn' }
    })
  }

  hear(method: string, params: Params): Update[] {
    const updates = this.runs.hear(method.replace(/^.*\//, ''), params)
    if (!this.turn && this.runs.live.size) {
      const ended = this.cover(() => Promise.resolve({}), false).catch(() => undefined)
      updates.push({ type: 'own_turn', ended })
    }
    for (const run of this.runs.live.values()) this.turn?.runs.add(run)
    return updates
  }

  async cancel(): Promise<void> {
    this.turn?.stop.abort()
    await Promise.allSettled([...this.runs.live.values()].map((run) => this.runs.cancel(run)))
  }

  private async cover(
    work: (signal: AbortSignal, runs: Set<Run>) => Promise<Params>,
    isPrompted = true,
  ): Promise<Params> {
    const runs = new Set(this.runs.live.values())
    const turn = (this.turn = { stop: new AbortController(), runs, isPrompted })
    const { signal } = turn.stop
    try {
      const result = await work(signal, runs).finally(() => this.outlast(runs, signal))
      if (!runs.size) return result
      if (signal.aborted) return { stopReason: 'cancelled' }
      // Kiro may have retried one by itself, and then the last attempt counts.
      for (const run of new Map([...runs].map((each) => [each.id, each])).values()) {
        if (run.status === 'running') throw await this.peer.closed
        if (!run.isCancelled && (run.status === 'failed' || run.status === 'aborted'))
          throw failureOf(run)
      }
      return result
    } finally {
      if (this.turn === turn) this.turn = undefined
    }
  }

  /** Waits for the runs, and for Kiro's turn about them, in which it may begin more. */
  private async outlast(runs: Set<Run>, signal: AbortSignal): Promise<void> {
    for (let waited = 0; waited < runs.size;) {
      waited = runs.size
      if (signal.aborted) await this.cancel()
      await Promise.all([...runs].map(({ over }) => over.promise))
      await this.turns.awaitOwn(FOLLOW_UP_MS)
      // Whoever has cancelled a run wants to pay for no words about it.
      if (signal.aborted || [...runs].some(({ isCancelled }) => isCancelled))
        await this.turns.cancel()
      await this.turns.ownEnded()
    }
  }
}

function failureOf({ name, reason = 'Kiro gave no reason' }: Run): AgentError {
  const cure = '/workflow retry runs what has failed again.'
  return new AgentError(
    'failed',
    `The workflow ${name} failed: ${reason.replace(/\.$/, '')}. ${cure}`,
  )
}
