import { Refusal, type Author, type Host } from '../../gateway/api.ts'
import type { Plan, ShownRun } from './shapes.ts'

const MIGRATIONS = [
  `CREATE TABLE schedules (id TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, schedule TEXT NOT NULL, chat TEXT, cause TEXT NOT NULL,
    startedAt INTEGER NOT NULL, sent INTEGER NOT NULL DEFAULT 0, outcome TEXT, reason TEXT,
    endSeq INTEGER
  );
  CREATE INDEX runs_of ON runs (schedule, id)`,
]

export interface Schedule {
  id: string
  plan: Plan & { zone: string }
  /** Whoever last set the plan. It runs with their rights, and on their budget. */
  by: Author
  /** Whether `by` is someone on a channel, who can be taken off the lists. */
  listed: boolean
  paused: boolean
  nextAt: number | null
  /** A start that was asked for, and waits for the running one to end. */
  wanted?: Run['cause']
  secretHash?: string
  /** The chats of old runs that are kept for their work, since it last paused for those. */
  archived?: string[]
}

export interface Run extends ShownRun {
  id: number
  schedule: string
  sent: number
  /** How far its chat's journal had got when it ended. */
  endSeq: number | null
}

export class Store {
  readonly db: ReturnType<Host['database']>

  constructor(host: Host) {
    this.db = host.database(MIGRATIONS)
  }

  /** The oldest first. */
  all(): Schedule[] {
    return this.select('ORDER BY rowid')
  }

  find(id: string): Schedule | undefined {
    return this.select('WHERE id = ?', id)[0]
  }

  get(id: string): Schedule {
    const schedule = this.find(id)
    if (schedule) return schedule
    throw new Refusal('not_found', 'There is no such schedule. /schedule lists them.')
  }

  save(schedule: Schedule): void {
    const sql = 'INSERT INTO schedules VALUES (?, ?) ON CONFLICT DO UPDATE SET json = excluded.json'
    this.db.run(sql, schedule.id, JSON.stringify(schedule))
  }

  remove(id: string): void {
    this.db.transaction(() => {
      this.db.run('DELETE FROM schedules WHERE id = ?', id)
      this.db.run('DELETE FROM runs WHERE schedule = ?', id)
    })
  }

  /** The latest first. */
  runs(schedule: string): Run[] {
    return this.db.all<Run>('SELECT * FROM runs WHERE schedule = ? ORDER BY id DESC', schedule)
  }

  running(): Run[] {
    return this.db.all<Run>('SELECT * FROM runs WHERE outcome ISNULL')
  }

  addRun(schedule: string, cause: Run['cause']): Run {
    const sql = 'INSERT INTO runs (schedule, cause, startedAt) VALUES (?, ?, ?) RETURNING *'
    return this.db.one<Run>(sql, schedule, cause, Date.now())
  }

  note({ id }: Run, notes: Partial<Run>): void {
    this.db.update('runs', notes, 'id = ?', id)
  }

  removeRun({ id }: Run): void {
    this.db.run('DELETE FROM runs WHERE id = ?', id)
  }

  private select(clause: string, ...values: string[]): Schedule[] {
    const rows = this.db.all<{ json: string }>(`SELECT json FROM schedules ${clause}`, ...values)
    return rows.map(({ json }) => JSON.parse(json) as Schedule)
  }
}
