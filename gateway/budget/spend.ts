import type { Author } from '../chat/events.ts'
import type { Database } from '../store/database.ts'
import type { Usage } from './contract.ts'

const TODAY = "date('now', 'localtime')"
const SPAN = "day > date('now', 'localtime', printf('-%d days', ?1))"
const LISTED = 50
const RECENT_TURNS = 20

const DAYS = `
  WITH RECURSIVE ago (days) AS (SELECT 0 UNION ALL SELECT days + 1 FROM ago WHERE days + 1 < ?),
    span (day) AS (SELECT date('now', 'localtime', printf('-%d days', days)) FROM ago)
  SELECT day, total(credits) AS credits, coalesce(sum(turns), 0) AS turns
  FROM span LEFT JOIN spend USING (day) GROUP BY day ORDER BY day`

/** An owner's browsers count as one person, and so do the scripts. */
export function payerOf(id: string): string {
  return id.replace(/^(browser|script):.*/, '$1')
}

/** Credits and turns, by day, chat and person. A day is one of the gateway's own time zone. */
export class Spend {
  constructor(private readonly db: Database) {}

  add(chat: string, { id, name }: Author, { credits = 0, turns = 0 }): void {
    const sql = `INSERT INTO spend VALUES (${TODAY}, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
      SET credits = credits + excluded.credits, turns = turns + excluded.turns`
    this.db.run(sql, chat, payerOf(id), name, credits, turns)
  }

  today(person: string): { day: string; all: number; own: number } {
    const sql = `SELECT ${TODAY} AS day, total(credits) AS "all",
      total(credits) FILTER (WHERE person = ?) AS own FROM spend WHERE day = ${TODAY}`
    return this.db.one(sql, payerOf(person))
  }

  over(days: number): Pick<Usage, 'days' | 'people' | 'chats'> {
    const dearest = `ORDER BY credits DESC LIMIT ${LISTED}`
    const people = `SELECT name, total(credits) AS credits FROM spend
      WHERE ${SPAN} GROUP BY person ${dearest}`
    const chats = `SELECT id, iif(deleted, 'A deleted chat', title) AS title, total(spend.credits) AS credits,
      context FROM spend JOIN chats ON id = chat WHERE ${SPAN} GROUP BY chat ${dearest}`
    return {
      days: this.db.all(DAYS, days),
      people: this.db.all(people, days),
      chats: this.db.all(chats, days),
    }
  }

  /** The mean of an agent's latest turns. Zero if it has never reported credits. */
  usualTurn(agent: string): number {
    const sql = `SELECT avg(credits) AS mean FROM (
      SELECT turns.credits FROM turns JOIN chats ON chats.id = chat
      WHERE agent = ? AND turns.credits > 0 ORDER BY startedAt DESC LIMIT ${RECENT_TURNS})`
    return this.db.one<{ mean: number | null }>(sql, agent).mean ?? 0
  }

  dearestTurn(): number {
    return this.db.one<{ most: number | null }>('SELECT max(credits) AS most FROM turns').most ?? 0
  }
}
