import { renameSync, rmSync, writeFileSync } from 'node:fs'
import { messageOf, Refusal } from '../errors.ts'

/** Writes a private file in one step, so that neither a reader nor a crash finds half of it. */
export function replaceFile(file: string, text: string): void {
  const draft = `${file}.draft`
  try {
    rmSync(draft, { force: true })
    writeFileSync(draft, text, { mode: 0o600, flush: true })
    renameSync(draft, file)
  } catch (error) {
    throw new Refusal('unavailable', `${file} cannot be written (${messageOf(error)}).`)
  }
}
