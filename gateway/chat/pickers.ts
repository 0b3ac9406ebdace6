import type { Button } from '../delivery/contract.ts'
import type { KnownPlace } from '../delivery/places.ts'
import { Refusal } from '../errors.ts'
import { digest, newId } from '../ids.ts'
import type { Database } from '../store/database.ts'
import { oneLine } from '../text.ts'
import type { Pick } from './events.ts'

const KEEP_MS = 7 * 24 * 3600_000
const PREFIX = 'pick-'

/** Buttons that stand for commands. A press is the presser's own command, with their own rights. */
export class Pickers {
  constructor(private readonly db: Database) {}

  /** A message that may be edited gives its `subject`, and then its buttons stay the same. */
  offer(place: KnownPlace, chat: string | undefined, picks: Pick[], subject?: string): Button[] {
    const id =
      PREFIX + (subject ? digest(`${place.key} ${chat} ${subject}`).slice(0, 16) : newId(12))
    const sql = 'REPLACE INTO pickers VALUES (?, ?, ?, ?, ?)'
    this.db.run(sql, id, place.key, chat ?? null, JSON.stringify(picks), Date.now())
    return picks.map(({ label }, position) => ({
      label: oneLine(label, 60),
      data: `${id}:${position}`,
    }))
  }

  /** Nothing if the button is not a picker's. */
  picked(place: KnownPlace, id: string, position: number): Pick | undefined {
    if (!id.startsWith(PREFIX)) return undefined
    const sql = 'SELECT chat, picks FROM pickers WHERE id = ? AND place = ?'
    const row = this.db.get<{ chat: string | null; picks: string }>(sql, id, place.key)
    const pick = row && (JSON.parse(row.picks) as Pick[])[position]
    if (pick && (!pick.forChat || row.chat === place.chat)) return pick
    throw new Refusal('conflict', 'That list is out of date. Ask for it again.')
  }

  prune(): void {
    this.db.run('DELETE FROM pickers WHERE at < ?', Date.now() - KEEP_MS)
  }
}
