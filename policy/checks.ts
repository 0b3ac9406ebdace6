// A call is taken apart into checks. `cat a > b` is a command, a read and a write.
import type { Cover } from './contract.ts'
import { TooMuch } from './files.ts'

export interface PathFacts {
  capability: 'read' | 'write'
  path: string
  inside: boolean
  swept: boolean
}

/** What rules can test, besides the situation. See rules/schema.cedarschema. */
export type Facts =
  | PathFacts
  | { capability: 'shell'; command: string; program: string; readOnly: boolean }
  | { capability: 'fetch'; url: string; host: string }
  | { capability: 'mcp'; server: string; tool: string }
  | { capability: 'other'; name: string }

/**
 * - `needed`: something must allow it.
 * - `implied`: it follows from what is needed, so it only has to pass the deny and ask rules.
 * - `guessed`: it may not happen at all, so even a deny rule only asks.
 */
export type Weight = 'needed' | 'implied' | 'guessed'

export interface Check {
  facts: Facts
  weight: Weight
  /** The "Always" that would let it through, if there may be one. */
  cover?: Cover
}

/** Something about a call that is not fully understood. */
export interface Doubt {
  /**
   * - `visible`: the checks still tell all that it does.
   * - `opaque`: it may do more than the checks tell.
   * - `blind`: it could not be checked, so it asks at every level of trust.
   */
  kind: 'visible' | 'opaque' | 'blind'
  /** The end of a sentence that begins "It asks because". */
  why: string
}

export interface Findings {
  checks: Check[]
  doubts: Doubt[]
}

export function weaker(weight: Weight): Weight {
  return weight === 'needed' ? 'implied' : weight
}

/** A limit that is met makes a doubt, so that what was found before it can still deny the call. */
export async function withinLimits(doubts: Doubt[], work: () => Promise<unknown>): Promise<void> {
  try {
    await work()
  } catch (error) {
    if (!(error instanceof TooMuch)) throw error
    doubts.push({ kind: 'blind', why: error.message })
  }
}

export function isPath(facts: Facts): facts is PathFacts {
  return facts.capability === 'read' || facts.capability === 'write'
}

/** Someone else's text, set off and cut to fit in a reason. */
export function cite(text: string): string {
  return `“${text.length > 80 ? `${text.slice(0, 79).toWellFormed()}…` : text}”`
}
