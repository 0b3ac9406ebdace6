import { readFileSync, statSync } from 'node:fs'
import { loadRules, type Rules } from '../../policy/index.ts'
import { messageOf, Refusal } from '../errors.ts'
import type { Database } from '../store/database.ts'
import { replaceFile } from '../store/replace-file.ts'

/** The user's rules. A faulty file is not taken: the last valid text stays in force, restarts too. */
export class RuleFile {
  /** Why the file, as it stands, is not in force. */
  problem?: string
  private loaded?: { text: string; rules: Promise<Rules> }
  private seen?: { changedAt: number; read: Promise<void> }

  constructor(
    private readonly file: string,
    private readonly db: Database,
  ) {}

  /** Loading takes time and memory, so it waits for the first call that needs a decision. */
  async rules(): Promise<Rules> {
    await this.follow()
    const text = this.lastValid()
    if (this.loaded?.text !== text) {
      this.loaded = { text, rules: loadRules(text) }
      // A failure, as for want of memory, must not deny every call from then on.
      this.loaded.rules.catch(() => (this.loaded = undefined))
    }
    return this.loaded.rules
  }

  /** Takes up a change to the file, if there has been one. */
  follow(): Promise<void> {
    const changedAt = statSync(this.file, { throwIfNoEntry: false })?.ctimeMs ?? 0
    if (this.seen?.changedAt !== changedAt) {
      this.seen = { changedAt, read: Promise.resolve(this.seen?.read).then(() => this.take()) }
    }
    return this.seen.read
  }

  text(): string {
    const exists = statSync(this.file, { throwIfNoEntry: false })
    return exists ? readFileSync(this.file, 'utf8') : ''
  }

  /** `was` is the text that the edit began from, if it must not overwrite another. */
  async save(text: string, was: string | undefined): Promise<void> {
    const rules = await loadRules(text).catch((error: unknown) => {
      throw new Refusal('invalid', messageOf(error))
    })
    if (was !== undefined && was !== this.text()) {
      throw new Refusal('conflict', 'The rules have been changed elsewhere since you opened them.')
    }
    replaceFile(this.file, text)
    this.keep(text, rules)
  }

  private async take(): Promise<void> {
    try {
      const text = this.text()
      if (text !== this.lastValid()) this.keep(text, await loadRules(text))
      this.problem = undefined
    } catch (error) {
      this.problem = `policy.cedar is not in force, and the earlier rules are. ${messageOf(error)}`
    }
  }

  private keep(text: string, rules: Rules): void {
    this.db.run('REPLACE INTO rules VALUES (1, ?)', text)
    this.loaded = { text, rules: Promise.resolve(rules) }
    this.problem = undefined
  }

  private lastValid(): string {
    return this.db.get<{ text: string }>('SELECT text FROM rules')?.text ?? ''
  }
}
