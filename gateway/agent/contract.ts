import type { Capability } from '../../policy/contract.ts'
import type { Quota } from '../budget/contract.ts'
import type { AgentEvent, Answer, Question, ToolCall } from '../chat/events.ts'
import type { Log } from '../log.ts'
import type { Program, Workspace } from '../workspace/contract.ts'

/** How to run one coding agent that speaks ACP on its standard streams. */
export interface Agent {
  /** What POSTERN_AGENT calls it. */
  name: string
  /** What people call it. */
  label: string
  /** What to start in this workspace. It may first write the agent's settings there. */
  program(workspace: Workspace): Program | Promise<Program>
  /**
   * Throws an `AgentError` if the agent could not run a turn now. Otherwise returns text that
   * changes with its sign-in, version or settings: a spare that was made under another is dropped.
   */
  check?(workspace: Workspace): Promise<string>
  /** Likewise, for what else a start reads. Only spares ask for it, and no check of readiness. */
  stamp?(): Promise<string>
  /** Clears the lock files of a process that has died, before its session is loaded again. */
  unlock?(workspace: Workspace, sessionId: string): Promise<void>
  /**
   * The files and folders of a project, by their paths in it, from which the agent would start
   * programs or take rules. It is not started where these hold what no owner has approved.
   */
  config?: string[]
  /** Whether one of those files holds just what the plugin itself puts there, which needs no card. */
  isOwnConfig?(path: string, text: string): boolean
  /** Copies a session to another workspace, for /fork. False if it cannot be loaded there. */
  carry?(from: Workspace, to: Workspace, sessionId: string): Promise<boolean>
  /** Where the agent departs from plain ACP. Called once for each process. */
  dialect?(peer: Peer): Dialect
}

/** A JSON object from the agent. Nothing has checked it. */
export type Params = Record<string, unknown>

/**
 * Sits between the gateway and one agent process. The first three members wrap what plain ACP
 * would do, which they are handed as their last argument, and may change it, use it or not.
 */
export interface Dialect {
  /** Every request to the agent, and the `session/cancel` notification. */
  call?(method: string, params: Params, plain: (params: Params) => Promise<Params>): Promise<Params>
  /** Every notification from the agent, in order. This is the hot path, so it cannot wait. */
  translate?(method: string, params: Params, plain: (params: Params) => Update[]): Update[]
  /** Every request from the agent. Without an `Asking`, the agent is told "method not found". */
  ask?(
    method: string,
    params: Params,
    plain: (params: Params) => Asking | undefined,
  ): Promise<Asking | undefined> | Asking | undefined
  /**
   * Offers a message to the running turn; false if it was not taken. Report `steered` once the
   * agent has read it. Otherwise it is sent as the next prompt, so the agent must not keep it.
   */
  steer?(id: string, text: string): Promise<boolean>
  /** Shortens the conversation between turns; false to leave that to plain ACP. */
  compact?(): Promise<boolean>
  /**
   * Makes a copy of a session that ends just before the prompt with this `prompt_id`, and returns
   * the copy's id, which is then loaded. It changes neither the files nor that session.
   */
  rewind?(sessionId: string, messageId: string): Promise<string>
  quota?(): Promise<Quota | undefined>
  /**
   * What the open session may do without asking. An empty list is a promise that it asks before
   * everything, which lets a turn begin while its checkpoint is still being taken.
   */
  gaps?(): Gap[]
  /** Whether a cancel would give up work that can be resumed if the process is only ended. */
  losesByCancel?(): boolean
}

export interface Gap {
  capability: Capability
  /** A sentence, with the cure if there is one. */
  why: string
}

/** What a dialect can do with its process. */
export interface Peer {
  readonly workspace: Workspace
  readonly log: Log
  /** Resolves once the process can say no more. */
  readonly closed: Promise<unknown>
  /** Unknown until `session/new` has returned. */
  sessionId(): string | undefined
  /** A request that bypasses `call`. It fails with an `RpcError`, or after `timeoutMs`. */
  request(method: string, params: Params, timeoutMs?: number): Promise<Params>
  /** Raises a card, for a request that takes more than one. With no answer, it was withdrawn. */
  ask: (question: Question) => Promise<Answer | undefined>
  /** Reports something outside `translate`. */
  emit(update: Update): void
  /** All that has been reported of a call in this turn, merged. */
  tool(id: string): ToolCall | undefined
}

export type Update =
  | AgentEvent
  /** The agent has read the message that `steer` was given with this id. */
  | { type: 'steered'; id: string }
  /** The agent has begun a turn that no prompt asked for, which lasts until `ended`. */
  | { type: 'own_turn'; ended: Promise<unknown> }
  /** The agent no longer waits for an answer about this call. */
  | { type: 'settled'; toolId: string }
  /** The agent has work in the background, and is kept awake for it. /stop leaves it alone. */
  | { type: 'busy'; ended: Promise<unknown> }
  /** A turn that is charged step by step begins another. It is stopped if a credit limit is reached. */
  | { type: 'next_step' }
  /** Words of this turn's prompt that never reached the model. They go with the next one. */
  | { type: 'unheard'; text: string }
  /**
   * A card for which no request waits, so each choice has a `prompt`. It takes the place of any that
   * is `about` the same thing, and with no question it only withdraws that.
   */
  | { type: 'offer'; about: string; question?: Question }

/** A request from the agent, as a card and a way to reply. */
export interface Asking {
  /** Without one, the reply is sent at once and nobody is asked. */
  question?: Question
  toolId?: string
  /** Whether `reply` passes on the reason for a Deny. If not, the reason follows as a message. */
  carriesReason?: boolean
  /** The request's result. With no answer, the card was withdrawn: that must never mean yes. */
  reply(answer: Answer | undefined): Params | Promise<Params>
}

/** The agent's error reply to a request. */
export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data: unknown,
  ) {
    super(message)
  }
}

/** A failure of the agent, in words fit to show. */
export class AgentError extends Error {
  constructor(
    /** After `signed_out` and `gone` the process is of no more use, and is replaced. */
    readonly kind: 'missing' | 'signed_out' | 'gone' | 'failed',
    message: string,
    /** The reason for /readyz to give to anyone, if that of its kind would mislead. */
    readonly openly?: string,
  ) {
    super(message)
  }
}
