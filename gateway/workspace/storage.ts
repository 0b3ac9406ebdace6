import { statfsSync } from 'node:fs'
import { basename } from 'node:path'
import { POSTERN } from '../chat/events.ts'
import type { Journal } from '../chat/journal.ts'
import { messageOf } from '../errors.ts'
import type { Log } from '../log.ts'
import { WITH_BASELINE } from '../project/copy.ts'
import type { Furnisher } from '../project/furnisher.ts'
import type { Settings } from '../settings/settings.ts'
import type { Database } from '../store/database.ts'
import type { StateFolder } from '../store/state-folder.ts'
import { oneLine, size } from '../text.ts'
import type { Workspace } from './contract.ts'
import { REBUILDABLE } from './rebuildable.ts'
import { runScript } from './script.ts'
import { SETUP, type Workspaces } from './workspaces.ts'

const WARN_AT = 0.8
const DAY_MS = 24 * 3600_000

const MEASURE = 'du -skc "$@" 2>/dev/null | tail -n 1'
// Git also names a folder that merely holds nothing but ignored files, so each is asked about.
const LIST_IGNORED = `cd "./$2"; [ -d .git ] || { ${WITH_BASELINE}; }
  git ls-files -z -o -i --exclude-standard --directory | git check-ignore -z --stdin || true`
const LIST_COPIED =
  '[ $# = 0 ] || [ ! -d .git ] || git ls-files -z -o -i --exclude-standard -- "$@"'
// A repository inside may hold commits that exist nowhere else.
const REMOVE = `[ -z "$(find "$1" -name .git | head -n 1)" ] || exit 0
  chmod -R u+rwX "$1"; rm -rf "$1"; echo removed`

export interface Usage {
  chat: string
  title: string | null
  bytes: number
}

interface Row {
  chat: string
  workspace: string
}

export interface StorageParts {
  db: Database
  workspaces: Workspaces
  furnisher: Furnisher
  journal: Journal
  state: StateFolder
  settings: Settings
  log: Log
  isActive(chat: string): boolean
}

/** How full the state folder's volume is, what fills it, and taking back what can be made again. */
export class Storage {
  constructor(private readonly parts: StorageParts) {}

  volume(): { used: number; total: number } {
    const { blocks, bfree, bavail, bsize } = statfsSync(this.parts.state.path)
    // As df counts: what is kept back for root is not ours to fill.
    return { used: (blocks - bfree) * bsize, total: (blocks - bfree + bavail) * bsize }
  }

  problem(): string | undefined {
    const { used, total } = this.volume()
    if (used < WARN_AT * total) return undefined
    const share = `${Math.floor((100 * used) / total)}% full, with ${size(total - used)} left`
    return `The state folder's volume is ${share}. The set-up page shows what each chat uses.`
  }

  async measure(id: string): Promise<number> {
    const workspace = this.parts.workspaces.keeper(id)
    const measuredAt = Date.now()
    const bytes =
      1024 * (Number.parseInt(await runScript(workspace, MEASURE, workspace.site.own)) || 0)
    this.parts.workspaces.note(id, { bytes, measuredAt })
    return bytes
  }

  /** Measures the workspaces that have been used since they last were. */
  async measureAll(): Promise<void> {
    const sql = `SELECT workspace FROM chats JOIN workspaces ON workspaces.id = workspace
      WHERE measuredAt <= activeAt`
    for (const { workspace } of this.parts.db.all<Row>(sql)) {
      await this.measure(workspace).catch((error: unknown) => this.warn(workspace, error))
    }
  }

  largest(limit: number): Usage[] {
    const sql = `SELECT chats.id AS chat, title, bytes FROM chats
      JOIN workspaces ON workspaces.id = workspace WHERE bytes IS NOT NULL ORDER BY bytes DESC LIMIT ?`
    return this.parts.db.all(sql, limit)
  }

  async reclaimIdle(): Promise<void> {
    const { db, settings } = this.parts
    const { reclaimDays } = settings.core
    if (!reclaimDays) return
    const sql = `SELECT chats.id AS chat, workspace FROM chats
      JOIN workspaces ON workspaces.id = workspace WHERE activeAt < ? AND reclaimedAt < activeAt`
    for (const row of db.all<Row>(sql, Date.now() - reclaimDays * DAY_MS)) {
      await this.reclaim(row).catch((error: unknown) => this.warn(row.workspace, error))
    }
  }

  private async reclaim({ chat, workspace: id }: Row): Promise<void> {
    const { workspaces, journal } = this.parts
    if (workspaces.facts(id).origin?.direct || this.parts.isActive(chat)) return
    const workspace = workspaces.get(id)
    const removed: string[] = []
    for (const path of await this.rebuildable(workspace)) {
      if (this.parts.isActive(chat)) break
      workspaces.note(id, { needsSetup: SETUP.byPolicy, measuredAt: 0 })
      if (await runScript(workspace, REMOVE, [`./${path}`])) removed.push(path)
    }
    workspaces.note(id, { reclaimedAt: Date.now() })
    if (!removed.length) return
    const text = `To free space, these ignored folders were removed from this idle chat: ${oneLine(removed.join(', '), 300)}`
    journal.write(chat, POSTERN, { type: 'notice', level: 'info', text })
  }

  /** Except what holds a file that was copied in, which nothing would bring back. */
  private async rebuildable(workspace: Workspace): Promise<string[]> {
    const { workspaces, furnisher } = this.parts
    const inner = workspaces.facts(workspace.id).origin?.repositories.slice(1) ?? []
    const copied = (
      await runScript(workspace, LIST_COPIED, furnisher.projectOf(workspace)?.copy)
    ).split('\0')
    const folders: string[] = []
    for (const prefix of ['', ...inner.map((each) => each.prefix)]) {
      const ignored = await runScript(workspace, LIST_IGNORED, [workspace.home, prefix]).catch(
        () => '',
      )
      folders.push(
        ...ignored
          .split('\0')
          .filter((path) => path.endsWith('/') && REBUILDABLE.has(basename(path)))
          .map((path) => prefix + path),
      )
    }
    return folders.filter((folder) => !copied.some((file) => file.startsWith(folder)))
  }

  private warn(workspace: string, error: unknown): void {
    this.parts.log.warn({ workspace }, `A workspace could not be looked at: ${messageOf(error)}`)
  }
}
