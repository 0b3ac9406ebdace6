import type { Audit } from '../access/audit.ts'
import type { Cards } from '../cards/cards.ts'
import type { Delivery } from '../delivery/delivery.ts'
import type { Person } from '../access/people.ts'
import { messageOf, Refusal } from '../errors.ts'
import type { Log } from '../log.ts'
import type { Settings } from '../settings/settings.ts'
import type { Database } from '../store/database.ts'
import type { StateFolder } from '../store/state-folder.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import type { Chats } from './chats.ts'
import { POSTERN } from './events.ts'
import type { Journal } from './journal.ts'
import type { Runners } from './runners.ts'
import type { Search } from './search.ts'

const DAY_MS = 24 * 3600_000
/** In an order that their references allow. What the chat spent stays, since limits count it. */
const TABLES = ['queue', 'turns', 'cards', 'undos', 'goals', 'bookmarks', 'decisions', 'pickers']

export interface RemovalParts {
  db: Database
  chats: Chats
  cards: Cards
  runners: Runners
  delivery: Delivery
  journal: Journal
  search: Search
  workspaces: Workspaces
  settings: Settings
  state: StateFolder
  audit: Audit
  log: Log
}

/** Deletes chats: when an owner asks, and when they have been idle for the retention time. */
export class Removal {
  constructor(private readonly parts: RemovalParts) {}

  /** Without `force`, a chat that may hold the only copy of some work is refused. */
  async remove(id: string, by: Person, force: boolean): Promise<void> {
    const { chats, runners, workspaces, log } = this.parts
    const runner = runners.of(id)
    if (chats.summary(id).unapplied && !force) {
      const message = 'This chat may hold work that exists nowhere else. /apply it, or force this.'
      throw new Refusal('conflict', message)
    }
    this.parts.state.reserve.draw()
    const workspace = await runner.retire(by, () => this.erase(id, by))
    if (!workspace) return
    // No chat has it any more, so the next start tries again.
    await workspaces.remove(workspace).catch((error: unknown) => {
      log.warn({ workspace }, `A deleted chat's workspace is still there: ${messageOf(error)}`)
    })
  }

  /** Those that are pinned or busy stay, and those with unapplied work are only archived. */
  async removeOld(stopping: AbortSignal): Promise<void> {
    const { db, chats, settings, runners } = this.parts
    const { retainDays } = settings.core
    if (!retainDays) return
    const before = Date.now() - retainDays * DAY_MS
    const sql = 'SELECT id FROM chats WHERE activeAt < ? AND NOT deleted'
    for (const { id } of db.all<{ id: string }>(sql, before)) {
      if (stopping.aborted) return
      const { state, activeAt, pinned, archived, unapplied } = chats.summary(id)
      if (state !== 'idle' || activeAt >= before || pinned || runners.isActive(id)) continue
      if (!unapplied) await this.remove(id, { ...POSTERN, role: 'owner' }, false)
      else if (!archived) chats.setListing(id, { archived: true })
    }
  }

  /** Returns the workspace that the chat had. */
  private erase(id: string, by: Person): string | null {
    const { db, chats, cards, delivery, journal, search, workspaces, audit } = this.parts
    const { workspace } = chats.get(id)
    db.transaction(() => {
      for (const card of cards.open(id)) cards.withdraw(card, 'its chat was deleted.', by)
      delivery.forget(id)
      journal.forget(id)
      search.forget(id)
      for (const table of TABLES) db.run(`DELETE FROM ${table} WHERE chat = ?`, id)
      db.run('DELETE FROM outbox WHERE subject GLOB ? AND NOT due', `${id}:*`)
      db.run('DELETE FROM grants WHERE scope = ?', workspace)
      if (workspace) workspaces.stayWaryOf(workspace)
      const sql = `UPDATE chats SET deleted = 1, title = NULL, note = NULL, workspace = NULL,
        session = NULL, context = NULL, inTurn = 0 WHERE id = ?`
      db.run(sql, id)
      audit.record('chat.deleted', by, { chat: id })
    })
    chats.announce(id)
    return workspace
  }
}
