import {
  asObjects,
  asText,
  type Params,
  type Peer,
  type Question,
  type Update,
} from '../../../gateway/api.ts'
import { callKiro } from '../processes.ts'
import { notice } from '../v3/meta.ts'
import { writeOrder } from './order.ts'

/** Why a run has paused, where Kiro is too old to list what needs attention. */
const ASKS = /requested user input|waiting for (user input|the next user message)/
const known = new WeakMap<Peer, Runs>()

export function callWorkflow(peer: Peer, verb: string, params: Params): Promise<Params> {
  return callKiro(peer, 'workflows', `_kiro/workflow/${verb}`, params)
}

/** Of an event, or of a run's state. */
export function awaitsAnswer({ pauseReason, attention }: Params): boolean {
  const isListed = asObjects(attention).some(({ kind }) => kind === 'question')
  return isListed || ASKS.test(asText(pauseReason) ?? '')
}

/** A run, from its start or resumption until it pauses or ends. */
export class Run {
  status = 'running'
  /** Why it paused or failed. */
  reason?: string
  /** What a step has last asked its parent. */
  question?: string
  needsAnswer = false
  isCancelled = false
  /** The session of each step that is at work, by its path: a loop repeats its steps' ids. */
  readonly steps = new Map<string, string>()
  readonly over = Promise.withResolvers<void>()

  constructor(
    readonly id: string,
    readonly name: string,
  ) {}
}

/** The workflows that one process is running. Each step is shown as a call, with its work inside. */
export class Runs {
  readonly live = new Map<string, Run>()
  private readonly names = new Map<string, string>()

  private constructor(private readonly peer: Peer) {
    void peer.closed.then(() => this.live.forEach((run) => this.drop(run)))
  }

  static of(peer: Peer): Runs {
    return known.getOrInsertComputed(peer, () => new Runs(peer))
  }

  track(id: string, name = this.names.get(id) ?? id): Run {
    this.names.set(id, name)
    return this.live.getOrInsertComputed(id, () => {
      this.peer.emit({ type: 'offer', about: id })
      return new Run(id, name)
    })
  }

  drop(run: Run): void {
    this.live.delete(run.id)
    run.over.resolve()
  }

  hear(event: string, params: Params): Update[] {
    const id = asText(params.workflowId)
    if (!id) return []
    if (event === 'run_start') this.track(id, asText(params.workflowName))
    if (event === 'node_start') return this.beginStep(this.track(id), params)
    const run = this.live.get(id)
    if (!run) return []
    run.reason = asText(params.pauseReason ?? params.failureReason) ?? run.reason
    if (event === 'notify' && params.severity === 'warning') run.question = asText(params.message)
    run.needsAnswer = awaitsAnswer({ ...params, pauseReason: run.reason })
    if (event === 'node_complete') return endStep(run, String(params.nodePath), params.status)
    // A pause may be told in either way, or in both.
    if (event === 'paused') return this.end(run, 'paused')
    return event === 'run_complete' ? this.end(run, asText(params.status) ?? 'failed') : []
  }

  /** Kiro is reported to cancel only between steps, so the steps are cancelled too. */
  async cancel(run: Run): Promise<void> {
    run.isCancelled = true
    const steps = [...run.steps.values()]
    await Promise.all([
      callWorkflow(this.peer, 'cancel', { workflowId: run.id }),
      ...steps.map((sessionId) => this.peer.request('session/cancel', { sessionId })),
    ])
  }

  /** A step is announced twice, and only the second time with its session. */
  private beginStep(run: Run, { nodeId, nodePath, sessionId, agentName }: Params): Update[] {
    if (typeof sessionId !== 'string') return [{ type: 'next_step' }]
    run.steps.set(String(nodePath), sessionId)
    const agent = typeof agentName === 'string' ? ` (${agentName})` : ''
    const title = `${run.name}: ${String(nodeId)}${agent}`
    return [{ type: 'tool', tool: { id: sessionId, title, kind: 'other', status: 'in_progress' } }]
  }

  private end(run: Run, status: string): Update[] {
    run.status = status
    const steps = [...run.steps.keys()].flatMap((path) => endStep(run, path, status))
    this.drop(run)
    if (status === 'paused')
      return [...steps, { type: 'offer', about: run.id, question: onPause(run) }]
    const isDone = status === 'completed'
    if (!isDone && !run.isCancelled) return steps
    return [
      ...steps,
      notice(
        'info',
        `The workflow ${run.name} ${isDone ? 'has finished' : 'was cancelled. /workflow retry takes it up again'}.`,
      ),
    ]
  }
}

function endStep({ steps }: Run, path: string, how: unknown): Update[] {
  const id = steps.get(path)
  steps.delete(path)
  const status = how === 'failed' || how === 'aborted' ? 'failed' : 'completed'
  return id ? [{ type: 'tool', tool: { id, status } }] : []
}

function onPause({ id, name, reason, question, needsAnswer }: Run): Question {
  const cancel = {
    id: 'cancel',
    label: 'Cancel the run',
    prompt: writeOrder({ verb: 'cancel', id }),
  }
  // Resumed without its answer, such a step would only pause again.
  if (needsAnswer)
    return {
      kind: 'choice',
      title: `The workflow ${name} has a question`,
      text: question ?? 'It is in the last words of its step.',
      choices: [cancel],
      typed: true,
      prompt: `/workflow answer ${id}`,
    }
  return {
    kind: 'choice',
    title: `The workflow ${name} is paused`,
    text: reason,
    choices: [
      { id: 'resume', label: 'Resume', prompt: writeOrder({ verb: 'resume', id }) },
      cancel,
    ],
  }
}
