// What a decision is made of. The web app shares these types, so nothing here may import from Node.

/** From the least trusting to the most. */
export const trustLevels = ['ask', 'supervised', 'edits', 'auto'] as const
export type Trust = (typeof trustLevels)[number]

export const capabilities = ['read', 'write', 'shell', 'fetch', 'mcp', 'other'] as const
export type Capability = (typeof capabilities)[number]

export const effects = ['allow', 'ask', 'deny'] as const
export type Effect = (typeof effects)[number]

/**
 * What a call would do, read from its arguments and never from the agent's account of it.
 * Paths are absolute, or relative to the workspace.
 */
export type Act =
  /** A `search` reads the files within each folder, except those that git ignores. */
  | { capability: 'read'; paths: string[]; search?: boolean }
  | { capability: 'write'; paths: string[] }
  /** `folder` is where it starts, if that is not the workspace. */
  | { capability: 'shell'; command: string; folder?: string }
  /** A web search has no address. */
  | { capability: 'fetch'; url?: string }
  | { capability: 'mcp'; server: string; tool: string }
  | { capability: 'other'; name: string }

/** For whom, and where, a call is made. What does not apply is empty. */
export interface Situation {
  trust: Trust
  person: string
  role: 'owner' | 'approver' | 'member'
  project: string
  /** Such as `chatapp:42`, for a room and all of its threads, or `web`. */
  place: string
  /** Whether only one person can see that place. */
  private: boolean
}

/** One thing that an "Always" lets through. It is stored, and holds for any workspace. */
export interface Cover {
  capability: Capability
  /** Exactly what it covers, as the end of a sentence that begins "Always allow". */
  words: string
  match: Record<string, string | string[]>
}

export interface Decision {
  effect: Effect
  /** The id of the deciding rule, or of the grant. None if it asks because nothing allows it. */
  rule?: string
  /** One sentence, for people and for the agent. */
  reason: string
  /** What "Always" would have to cover for this call to run unasked, if it may be offered. */
  offer?: Cover[]
  /** It would change the agent's own configuration, which only an owner may allow. */
  ownerOnly?: boolean
  /** It is allowed, and is known to change nothing. */
  onlyReads?: boolean
}

/** A rule as the simple form has it. What is left out matches everything. */
export interface RuleForm {
  effect: Effect
  capability: Capability
  /** A path, the first words of a command, a host, `server/tool` or a name. `*` matches anything. */
  match?: string
  project?: string
  place?: string
  role?: Situation['role']
}
