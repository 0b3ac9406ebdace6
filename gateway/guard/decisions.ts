import { setImmediate as nextTick } from 'node:timers/promises'
import type { Act, Decision } from '../../policy/contract.ts'
import { subjectOf } from '../../policy/index.ts'
import { reveal } from '../cards/reveal.ts'
import type { Database } from '../store/database.ts'
import { shorten } from '../text.ts'
import type { DecisionFilter, LoggedDecision } from './contract.ts'

const KEPT = 200_000
const SUBJECT_CHARS = 2000
const SEARCHED_WORDS = 10
const SEARCHED_AT_ONCE = 2000

const SPAN = `SELECT coalesce((SELECT min(id) FROM decisions), 0) AS first,
  coalesce((SELECT max(id) + 1 FROM decisions), 0) AS "end"`

const SEARCH = `
  WITH logged AS (
    SELECT decisions.*, cards.json ->> 'verdict' AS verdict
    FROM decisions LEFT JOIN cards ON cards.id = card
  )
  SELECT id, at, chat, person, capability, subject, effect, rule, reason, verdict FROM logged
  WHERE id < ?1 AND id >= ?1 - ${SEARCHED_AT_ONCE} AND (?2 IS NULL OR effect = ?2) AND NOT EXISTS (
    SELECT 1 FROM json_each(?3) WHERE NOT instr(
      lower(concat_ws(' ', chat, person, capability, subject, effect, rule, reason, verdict)),
      lower(value))
  )
  ORDER BY id DESC LIMIT ?4`

/** The log of what policy decided. */
export class Decisions {
  constructor(private readonly db: Database) {}

  record(chat: string, person: string, act: Act, decision: Decision, card?: string): void {
    const { effect, rule = null, reason } = decision
    const subject = reveal(shorten(subjectOf(act), SUBJECT_CHARS))
    const values = [
      chat,
      person,
      act.capability,
      subject,
      effect,
      rule,
      reveal(reason),
      card ?? null,
    ]
    this.db.run(
      'INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      Date.now(),
      ...values,
    )
  }

  /** A stretch at a time, since a word that is seldom there would hold up every chat. */
  async search({ words = '', effect, before, limit }: DecisionFilter): Promise<LoggedDecision[]> {
    const wanted = JSON.stringify(words.match(/\S+/g)?.slice(0, SEARCHED_WORDS) ?? [])
    const { first, end } = this.db.one<{ first: number; end: number }>(SPAN)
    const found: LoggedDecision[] = []
    for (
      let at = Math.min(before ?? end, end);
      at > first && found.length < limit;
      at -= SEARCHED_AT_ONCE
    ) {
      found.push(
        ...this.db.all<LoggedDecision>(SEARCH, at, effect ?? null, wanted, limit - found.length),
      )
      await nextTick()
    }
    return found
  }

  prune(): void {
    this.db.run('DELETE FROM decisions WHERE id <= (SELECT max(id) FROM decisions) - ?', KEPT)
  }
}
