import { setTimeout as sleep } from 'node:timers/promises'
import { shell } from '../../../gateway/api.ts'
import { SIGN_IN, type Cli } from '../cli.ts'
import { announceChange, type Context } from '../context.ts'
import { whoami } from './whoami.ts'

const LOOK_MS = 1500
const LONGEST_LOOK_MS = 5 * 60_000
/** For a system where the sign-in is kept elsewhere. */
const ASK_MS = 60_000
const STAMP = `stat -c '%i %s %y' "$HOME/$1"/data.sqlite3* 2>/dev/null || true`

/**
 * While Kiro is signed out, notices a sign-in that is made outside Postern. It looks at the
 * sign-in's file, and starts kiro-cli only when that has changed.
 */
export class SignInWatch {
  /** Kiro's service has refused a sign-in that `whoami` still reports. */
  expired = false
  private watching?: AbortController
  /** Kiro may write to that file for other reasons, so each false alarm slows the watch down. */
  private alarms = 0

  constructor(
    private readonly context: Context,
    private readonly cli: () => Cli,
  ) {}

  /** Kiro has turned a request down for want of a sign-in. */
  async noteRefusal(): Promise<void> {
    const stamp = await this.stamp()
    const expired = (await whoami(this.cli(), this.context.host.agents.checks)) !== undefined
    this.stop()
    this.expired = expired
    this.start(stamp)
  }

  /** The sign-in is known to work, or has been replaced. */
  reset(): void {
    this.stop()
    this.expired = false
    this.alarms = 0
  }

  start(stamp?: string): void {
    if (this.watching) return
    this.watching = new AbortController()
    const signal = AbortSignal.any([this.watching.signal, this.context.host.signal])
    // It fails only by being stopped.
    this.watch(stamp, signal).catch(() => undefined)
  }

  private stop(): void {
    this.watching?.abort()
    this.watching = undefined
  }

  private async watch(seen: string | undefined, signal: AbortSignal): Promise<void> {
    const { host } = this.context
    await host.serving
    for (let askedAt = Date.now(); ;) {
      await sleep(Math.min(LOOK_MS * 2 ** this.alarms, LONGEST_LOOK_MS), undefined, { signal })
      try {
        const stamp = await this.stamp()
        if (stamp === seen && (this.expired || Date.now() - askedAt < ASK_MS)) continue
        if (seen !== undefined && stamp !== seen) this.alarms++
        ;[seen, askedAt] = [stamp, Date.now()]
        if (await whoami(this.cli(), host.agents.checks)) break
      } catch (error) {
        host.log.debug({ err: error }, 'The sign-in could not be looked at')
      }
    }
    signal.throwIfAborted()
    this.stop()
    this.expired = false
    announceChange(this.context)
  }

  /** Through a workspace, because in the image the gateway cannot enter that folder. */
  private async stamp(): Promise<string> {
    const program = { ...shell(STAMP, SIGN_IN), signIn: SIGN_IN }
    return (await this.context.host.agents.checks.run(program)).stdout
  }
}
