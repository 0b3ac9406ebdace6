// The web app shares these types, so nothing here may import from Node.
import type { Author } from '../chat/events.ts'

/** Zero means no limit. A person's is for one day. */
export interface Limits {
  chatCredits: number
  personCredits: number
  dayCredits: number
  turnMinutes: number
}

/** What the agent's account has used of its plan. */
export interface Quota {
  plan: string
  /** As the agent gives it. */
  resets?: string
  /** Nothing is charged when a `bonus` runs out. */
  meters: { name: string; used: number; limit: number; bonus?: boolean }[]
}

export interface Usage {
  /** Each day of the span, such as 2027-01-31, the oldest first. The last is today. */
  days: { day: string; credits: number; turns: number }[]
  /** Over the same span, the dearest first. */
  people: { name: string; credits: number }[]
  /** Likewise. `context` is the percentage in use. */
  chats: { id: string; title: string | null; credits: number; context: number | null }[]
  limits: Limits
  /** The limits that the environment sets, which cannot be changed here. */
  fixed: (keyof Limits)[]
  /** Today's limit, with what cards have added to it. */
  today: number
  /** A sentence on how far a limit can be overshot. */
  overshoot: string
}

/** Spend and limits. The caller checks that it is an owner who asks. */
export interface UsageDesk {
  report(days: number): Usage
  /** Nothing if the agent has none to tell. It may have to start the agent. */
  quota(): Promise<Quota | undefined>
  setLimits(limits: Partial<Limits>, by: Author): void
}
