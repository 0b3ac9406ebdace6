import { setTimeout as sleep } from 'node:timers/promises'
import { ForgeError, messageOf, oneLine, stateOfChecks } from '../../gateway/api.ts'
import type { CommitCheck, Host, Pull, RepoName } from '../../gateway/api.ts'

const MIGRATIONS = [
  `CREATE TABLE watches (
    forge TEXT NOT NULL, path TEXT NOT NULL, number INTEGER NOT NULL, url TEXT NOT NULL,
    chat TEXT, since INTEGER NOT NULL, seen TEXT, PRIMARY KEY (forge, path, number)
  )`,
]
const THIS_ONE = 'forge = ? AND path = ? AND number = ? AND since = ?'
/** A repository that has started no check by then has none. */
const NO_CHECKS_MS = 15 * 60_000
const LONGEST_MS = 24 * 60 * 60_000
const LISTED_CHECKS = 10

interface Watch extends RepoName, Pick<Pull, 'number' | 'url'> {
  /** With none, the owners are told. */
  chat: string | null
  since: number
  /** The head and its checks at the last look, if they had all ended. */
  seen: string | null
}

/** Tells once when a pull request's checks have settled. It polls only while there is one. */
export class Watcher {
  private readonly db: ReturnType<Host['database']>
  private isPolling = false

  constructor(
    private readonly host: Host,
    private readonly pollSeconds: number,
  ) {
    this.db = host.database(MIGRATIONS)
    void this.poll()
  }

  watch({ forge, path }: RepoName, { number, url }: Pull, chat: string | null): void {
    const sql = 'REPLACE INTO watches VALUES (?, ?, ?, ?, ?, ?, NULL)'
    this.db.run(sql, forge, path, number, url, chat, Date.now())
    void this.poll()
  }

  private async poll(): Promise<void> {
    if (this.isPolling) return
    this.isPolling = true
    const { signal, log } = this.host
    const all = (): Watch[] => this.db.all('SELECT * FROM watches')
    try {
      while (all().length) {
        await sleep(this.pollSeconds * 1000, undefined, { signal })
        for (const watch of all()) await this.look(watch).catch((error) => this.fail(watch, error))
      }
    } catch (error) {
      if (!signal.aborted) log.warn(`Checks are no longer watched: ${messageOf(error)}`)
    }
    this.isPolling = false
  }

  private async look(watch: Watch): Promise<void> {
    const repo = await this.host.forges.get(watch.forge).repo(watch.path)
    const pull = await repo.pulls.get(watch.number)
    if (pull.state !== 'open') return this.end(watch)
    const checks = await repo.checks.list(pull.head)
    const [state, age] = [stateOfChecks(checks), Date.now() - watch.since]
    const hasEnded = state === 'passed' || state === 'failed'
    const seen = hasEnded ? JSON.stringify([pull.head, state, checks.length]) : null

    // Two looks must agree, because a quick check can end before a slow one has been announced.
    if (hasEnded && seen === watch.seen) this.tell(watch, reportOf(checks), state)
    else if (state === 'none' && age > NO_CHECKS_MS) this.end(watch)
    else if (!seen && age > LONGEST_MS) this.tell(watch, 'have not ended after a day.')
    else this.db.run(`UPDATE watches SET seen = ? WHERE ${THIS_ONE}`, seen, ...keyOf(watch))
  }

  private fail(watch: Watch, error: unknown): void {
    this.host.signal.throwIfAborted()
    // A forge is also missing for a moment when its plugin restarts.
    const isPassing =
      !(error instanceof ForgeError) || ['wait', 'unreachable'].includes(error.reason)
    if (isPassing && Date.now() - watch.since < LONGEST_MS) return
    this.tell(watch, `can no longer be followed. ${messageOf(error)}`)
  }

  private end(watch: Watch): void {
    this.db.run(`DELETE FROM watches WHERE ${THIS_ONE}`, ...keyOf(watch))
  }

  private tell(watch: Watch, outcome: string, state?: 'passed' | 'failed'): void {
    // It may have given way to a later push's.
    if (!this.db.get(`SELECT 1 FROM watches WHERE ${THIS_ONE}`, ...keyOf(watch))) return
    const { chat, path, number, url } = watch
    const text = `The checks of pull request ${number} in ${path} ${outcome}\n${url}`
    try {
      if (chat) this.host.chats.say(chat, state === 'passed' ? 'info' : 'warning', text, state)
      else this.host.owners.tell(text)
    } catch (error) {
      // Its chat may have been deleted.
      this.host.log.debug(`Nobody was told of checks: ${messageOf(error)}`)
    }
    // Only now, so that a crash cannot lose the notice.
    this.end(watch)
  }
}

function keyOf({ forge, path, number, since }: Watch): [string, string, number, number] {
  return [forge, path, number, since]
}

function reportOf(checks: CommitCheck[]): string {
  const failed = checks.filter(({ state }) => state === 'failed')
  if (!failed.length) return 'have passed.'
  const lines = failed
    .slice(0, LISTED_CHECKS)
    .map(({ name, summary }) => `• ${oneLine(summary ? `${name}: ${summary}` : name, 200)}`)
  return [`have ended, and ${failed.length} of ${checks.length} failed.`, ...lines].join('\n')
}
