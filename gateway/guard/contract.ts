// The web app shares these types, so nothing here may import from Node.
import type { Capability, Decision, Effect, RuleForm, Situation } from '../../policy/contract.ts'
import type { Author } from '../chat/events.ts'

/** What an owner has allowed for good: an "Always", or a project's own agent settings. */
export interface Grant {
  id: string
  /** Exactly what it covers. */
  words: string
  /** Such as `the chat “Fix the build”` or `the project site`. */
  where: string
  by: string
  at: number
}

export interface LoggedDecision {
  id: number
  at: number
  chat: string
  person: string
  capability: Capability
  /** The command, paths, address or tool. */
  subject: string
  effect: Effect
  rule: string | null
  reason: string
  /** What became of its card, once that has closed. */
  verdict: string | null
}

export interface DecisionFilter {
  /** Words that must all occur, in any field. */
  words?: string
  effect?: Effect
  /** Only the entries before the one with this id. */
  before?: number
  limit: number
}

/** A call to decide on, which is not made. With a `chat`, that gives the defaults and the files. */
export interface Trial extends Partial<Situation> {
  capability: Capability
  /** A path, a command, an address, `server/tool` or a name. */
  subject: string
  chat?: string
  /** Decides as for the chat's agent now, with the rights of whoever its turn is for. */
  asAgent?: boolean
}

export interface RuleBook {
  /** The user's rules, as their file has them. */
  text: string
  /** Why that text is not in force, if it is not. */
  problem?: string
  bundled: { name: string; text: string }[]
  /** A sentence for each kind of rule that an agent cannot be held to. */
  unenforced: string[]
}

/** The rules, the grants and the log. The caller checks that it is an owner who asks. */
export interface PolicyDesk {
  read(): Promise<RuleBook>
  /** Refuses a bad rule, with its line. `was` is the text that the edit began from. */
  save(text: string, was: string | undefined, by: Author): Promise<void>
  /** Adds a rule to the end, and returns its text. */
  add(form: RuleForm, by: Author): Promise<string>
  test(trial: Trial): Promise<Decision>
  /** The newest first. */
  log(filter: DecisionFilter): Promise<LoggedDecision[]>
  grants(): Grant[]
  revoke(id: string, by: Author): Grant
}
