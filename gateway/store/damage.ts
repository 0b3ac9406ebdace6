import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { isDamage, Refusal, RESTORE } from '../errors.ts'
import { isId } from '../ids.ts'

type Folders = Record<'data' | 'database' | 'workspaces', string>

/** The names of the gateway's database and of the plugins'. */
export function databasesIn(state: Folders): string[] {
  return readdirSync(state.data).filter((name) => name.endsWith('.db'))
}

/** Before anything is written. Reading all of a database takes time, so only a crash calls for it. */
export function refuseDamage(state: Folders): void {
  // SQLite would take it for a new one, and the workspaces' groups would be given out again.
  const isBlank = !statSync(state.database, { throwIfNoEntry: false })?.size
  if (isBlank && readdirSync(state.workspaces).some(isId)) {
    const problem = `${state.database} is missing or empty, although there are workspaces`
    throw new Refusal('unavailable', `${problem}. ${RESTORE}`)
  }
  for (const name of databasesIn(state)) {
    const file = join(state.data, name)
    if (existsSync(`${file}-wal`)) requireSound(file)
  }
}

/** `shownAs` is for a copy, whose damage is that of its original. */
export function requireSound(file: string, shownAs = file): void {
  if (isSound(file)) return
  throw new Refusal('unavailable', `${shownAs} is damaged, and has been left as it is. ${RESTORE}`)
}

function isSound(file: string): boolean {
  try {
    using db = new DatabaseSync(file, { readOnly: true })
    return db.prepare('PRAGMA quick_check(1)').get()?.quick_check === 'ok'
  } catch (error) {
    if (isDamage(error)) return false
    throw error
  }
}
