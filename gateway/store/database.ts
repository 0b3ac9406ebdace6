import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import { Refusal } from '../errors.ts'

/** A SQLite file, brought up to date by numbered migrations: entry N takes it to version N + 1. */
export class Database {
  private readonly sqlite: DatabaseSync
  private readonly statements = new Map<string, StatementSync>()

  constructor(file: string, migrations: readonly string[]) {
    this.sqlite = new DatabaseSync(file, { timeout: 5000 })
    const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0
    if (version > migrations.length) {
      throw new Refusal('conflict', `${file} was written by a newer Postern. Upgrade to open it.`)
    }
    // With a write-ahead log, NORMAL keeps every commit through a crash of the process.
    this.sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL')
    // Every chat waits while the log is synced, so that is done often and briefly.
    this.sqlite.exec('PRAGMA wal_autocheckpoint = 250')
    for (const [done, sql] of migrations.entries()) {
      if (done < version) continue
      this.transaction(() => this.sqlite.exec(`${sql}; PRAGMA user_version = ${done + 1}`))
    }
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    const statement = this.statement(sql)
    // The result also holds the last row id, which a full-text index can take past 2^53.
    statement.setReadBigInts(true)
    return Number(statement.run(...values).changes)
  }

  /** Sets columns of the rows that `where` picks. The names in `changes` must come from our own code. */
  update(
    table: string,
    changes: Record<string, SQLInputValue>,
    where: string,
    ...values: SQLInputValue[]
  ): void {
    const columns = Object.keys(changes).map((name) => `${name} = ?`)
    const sql = `UPDATE ${table} SET ${columns.join()} WHERE ${where}`
    this.run(sql, ...Object.values(changes), ...values)
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.statement(sql).get(...values) as Row | undefined
  }

  /** For a statement that always gives a row. */
  one<Row>(sql: string, ...values: SQLInputValue[]): Row {
    const row = this.get<Row>(sql, ...values)
    if (!row) throw new Error(`No row came of: ${sql}`)
    return row
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.statement(sql).all(...values) as Row[]
  }

  /** All or nothing. `work` must be synchronous, and may open transactions of its own. */
  transaction<Result>(work: () => Result): Result {
    this.run('SAVEPOINT work')
    try {
      return work()
    } catch (error) {
      // A full disk has rolled everything back already.
      if (this.sqlite.isTransaction) this.run('ROLLBACK TO work')
      throw error
    } finally {
      if (this.sqlite.isTransaction) this.run('RELEASE work')
    }
  }

  close(): void {
    this.sqlite.close()
  }

  private statement(sql: string): StatementSync {
    let statement = this.statements.get(sql)
    if (!statement) this.statements.set(sql, (statement = this.sqlite.prepare(sql)))
    return statement
  }
}
