import { accessSync, constants, mkdirSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { explain, messageOf, Refusal } from '../errors.ts'
import { refuseDamage } from './damage.ts'
import { Reserve } from './reserve.ts'

const SQLITE_BUSY = 5

/** Where everything is kept. */
export class StateFolder {
  readonly path: string
  readonly config: string
  readonly rules: string
  /** The folders that chats have worked in directly. A restore leaves it, as it leaves those. */
  readonly wary: string
  readonly data: string
  readonly database: string
  readonly reserve: Reserve
  /** Where backups are put together. */
  readonly staging: string
  readonly workspaces: string
  readonly signIns: string
  readonly clones: string
  /** What plugins install. Every workspace can read it, and none can write it. */
  readonly tools: string
  /** Relative to `path`, because a socket's address has room for only about 100 bytes. */
  readonly socket = 'run/control.sock'

  constructor(env: NodeJS.ProcessEnv) {
    this.path = resolve(env.POSTERN_HOME?.trim() || join(homedir(), '.postern'))
    this.config = join(this.path, 'config.json')
    this.rules = join(this.path, 'policy.cedar')
    this.wary = join(this.path, 'wary')
    this.data = join(this.path, 'data')
    this.database = join(this.data, 'postern.db')
    this.reserve = new Reserve(join(this.data, 'reserve'))
    this.staging = join(this.data, 'staging')
    this.workspaces = join(this.path, 'workspaces')
    this.signIns = join(this.path, 'sign-ins')
    this.clones = join(this.path, 'clones')
    this.tools = join(this.path, 'tools')
  }

  /**
   * Makes the folders and keeps other gateways out, until the returned function is called.
   * The lock is the kernel's, so it cannot outlive a killed process.
   */
  claim(): () => void {
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 })
      accessSync(this.path, constants.W_OK)
      for (const folder of [this.data, this.workspaces, this.tools, join(this.path, 'run')]) {
        mkdirSync(folder, { recursive: true, mode: 0o700 })
      }
      this.reserve.draw()
      const lock = new DatabaseSync(join(this.data, 'lock'))
      lock.exec('BEGIN EXCLUSIVE')
      rmSync(this.staging, { recursive: true, force: true })
      refuseDamage(this)
      return () => lock.close()
    } catch (error) {
      const taken = (error as { errcode?: number }).errcode === SQLITE_BUSY
      const known = explain(error)
      if (known) throw known
      const problem = taken
        ? `Another Postern is already running on ${this.path}. Stop it`
        : `The state folder ${this.path} cannot be used (${messageOf(error)}). Mend that`
      throw new Refusal('conflict', `${problem}, or set POSTERN_HOME to another folder.`)
    }
  }
}
