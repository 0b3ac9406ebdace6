// How Kiro's own features, such as MCP servers and workflows, take part in each v3 process.
import type { Asking, Params, Peer, Workspace } from '../../gateway/api.ts'
import type { Seeded } from './home.ts'

export interface Feature {
  /** Runs before Kiro starts in a workspace. If it fails, Kiro starts all the same. */
  prepare?(workspace: Workspace, home: Seeded): Promise<void>
  /** What the client declares at `initialize`. */
  capabilities?(peer: Peer): Params
  /** Kiro's settings. It is reported to read some at `initialize`, and the rest as a session opens. */
  settings?(peer: Peer): Params
  /** Runs once a session is open, and returns Kiro's account of it as it then stands. */
  opened?(peer: Peer, sessionId: unknown, result: Params): Promise<Params>
  /** Hears each of Kiro's own notifications. */
  hear?(peer: Peer, method: string, params: Params): void
  /** Nothing for a request that is not this feature's. */
  ask?(peer: Peer, method: string, params: Params): Asking | Promise<Asking> | undefined
}
