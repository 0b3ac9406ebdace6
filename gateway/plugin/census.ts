import type { Pool } from '../agent/pool.ts'
import type { TurnOutcome } from '../chat/events.ts'
import type { Turns } from '../chat/turns.ts'
import type { Database } from '../store/database.ts'

/** How much there is of each thing, with nobody's name or words. */
export interface Census {
  chats: number
  runningTurns: number
  waitingMessages: number
  unsentMessages: number
  openCards: number
  oldestCardAt: number | null
  agents: number
  maxAgents: number
  /** All that have ever been spent. */
  credits: number
  /** Since the gateway started. */
  endedTurns: Record<TurnOutcome, number>
  /** Whether each is well. */
  plugins: Record<string, boolean>
}

export interface CensusParts {
  db: Database
  pool: Pool
  turns: Turns
}

const COUNTS = `SELECT
  (SELECT count(*) FROM chats WHERE NOT deleted) AS chats,
  (SELECT count(*) FROM chats WHERE inTurn) AS runningTurns,
  (SELECT count(*) FROM queue) AS waitingMessages,
  (SELECT count(*) FROM outbox WHERE due) AS unsentMessages,
  (SELECT total(credits) FROM spend) AS credits,
  count(*) AS openCards, min(raisedAt) AS oldestCardAt FROM cards WHERE state = 'open'`

export function takeCensus({ db, pool, turns }: CensusParts, plugins: Census['plugins']): Census {
  return {
    ...db.one<Census>(COUNTS),
    agents: pool.size,
    maxAgents: pool.cap,
    endedTurns: { ...turns.ended },
    plugins,
  }
}
