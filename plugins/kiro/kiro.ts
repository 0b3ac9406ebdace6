import type { Host, Workspace } from '../../gateway/api.ts'
import type { Cli } from './cli.ts'
import { announceChange, type Context } from './context.ts'
import { Engines } from './install/engines.ts'
import { Installer } from './install/installer.ts'
import { Processes } from './processes.ts'
import type { Settings } from './settings.ts'
import { Account } from './sign-in/account.ts'

/** One for each gateway, which its workspace for checks stands for. */
const known = new WeakMap<Workspace, Kiro>()

/** What outlasts a change of settings, so that a download or a sign-in under way goes on. */
export class Kiro implements Context {
  readonly installer: Installer
  readonly engines: Engines
  readonly account: Account
  readonly processes: Processes

  private constructor(
    public host: Host,
    public settings: Settings,
  ) {
    this.installer = new Installer(this)
    this.engines = new Engines(this)
    this.account = new Account(this, () => this.cli())
    this.processes = new Processes(this)
  }

  static for(host: Host, settings: Settings): Kiro {
    const earlier = known.get(host.agents.checks)
    const kiro = earlier ?? new Kiro(host, settings)
    known.set(host.agents.checks, kiro)
    earlier?.carryOn(host, settings)
    void host.serving.then(() => host.signal.aborted || kiro.installer.open())
    // A restart has set the next host by the time that this runs.
    const stopIfLast = (): unknown => kiro.host === host && kiro.stop()
    host.signal.addEventListener('abort', () => queueMicrotask(stopIfLast))
    return kiro
  }

  /** Throws an `AgentError` while there is no binary. */
  cli(): Cli {
    const { apiKey, telemetry } = this.settings
    return { bin: this.installer.require().bin, apiKey, telemetry }
  }

  carryOn(host: Host, settings: Settings): void {
    if (settings.bin || settings.downloadUrl !== this.settings.downloadUrl) this.installer.stop()
    this.host = host
    this.settings = settings
    this.account.watch.reset()
    announceChange(this)
  }

  stop(): void {
    this.installer.stop()
    void this.account.cancel()
  }
}
