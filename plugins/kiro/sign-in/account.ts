import { messageOf, Refusal, type Author, type Workspace } from '../../../gateway/api.ts'
import { check } from '../check.ts'
import { causeOf, kiroCli, type Cli } from '../cli.ts'
import { announceChange, type Context } from '../context.ts'
import { isSignedOut, signedOut } from '../errors.ts'
import { seedHome } from '../seed.ts'
import { DeviceFlow } from './device-flow.ts'
import { SignInWatch } from './watch.ts'
import { whoami, type Who } from './whoami.ts'

export const EXPIRED = 'Kiro’s sign-in has expired, or its service refuses it.'

export interface Attempt {
  flow: DeviceFlow
  /** How it went, in words. Never rejects. */
  outcome: Promise<string>
}

/** The one sign-in that every chat shares. */
export class Account {
  readonly watch: SignInWatch
  attempt?: Attempt
  /** Why the last attempt failed. */
  failure?: { text: string; output: string }

  constructor(
    private readonly context: Context,
    private readonly cli: () => Cli,
  ) {
    this.watch = new SignInWatch(context, cli)
  }

  who(): Promise<Who | undefined> {
    return whoami(this.cli(), this.checks)
  }

  async check(workspace: Workspace): Promise<string> {
    if (this.watch.expired) throw signedOut(EXPIRED)
    return check(this.cli(), workspace).catch((error: unknown) => {
      if (isSignedOut(error)) this.watch.start()
      throw error
    })
  }

  /** Replaces any stored sign-in. */
  signIn(method: string[], by: Author): Attempt {
    if (this.attempt) throw new Refusal('conflict', 'A sign-in is already under way.')
    const { bin } = this.cli()
    const flow = new DeviceFlow()
    this.failure = undefined
    const outcome = this.runFlow(flow, bin, method, by)
      .catch((error: unknown) => {
        if (!flow.cancelled) this.failure = { text: messageOf(error), output: flow.output }
        return messageOf(error)
      })
      .finally(() => (this.attempt = undefined))
    return (this.attempt = { flow, outcome })
  }

  async cancel(): Promise<void> {
    this.attempt?.flow.cancel()
    await this.attempt?.outcome
  }

  async useKey(pasted: string, by: Author): Promise<void> {
    const apiKey = pasted.replace(/^(export )?KIRO_API_KEY=/, '').replace(/^["']|["']$/g, '')
    if (!/^[!-~]{8,1000}$/.test(apiKey))
      throw new Refusal('invalid', 'That is not a whole API key.')
    const cli = { ...this.cli(), apiKey }
    // A stored sign-in wins over a key, even once it has expired.
    await this.logOut(cli.bin)
    const who = await whoami(cli, this.checks).catch((error: unknown) => {
      throw new Error(messageOf(error).replaceAll(apiKey, '[secret]'))
    })
    if (!who?.isKey) {
      throw new Refusal('invalid', 'Kiro does not accept that key. A key needs a paid plan.')
    }
    this.context.host.save({ apiKey })
    this.noteChange('signed_in', by, who)
  }

  /** Returns how things then stand, in words. */
  async signOut(by: Author): Promise<string> {
    const { host, settings } = this.context
    await this.cancel()
    await this.logOut(this.cli().bin)
    const isKeyFixed = host.isFixed('apiKey')
    if (settings.apiKey && !isKeyFixed) host.save({ apiKey: undefined })
    this.noteChange('signed_out', by)
    return isKeyFixed
      ? 'No sign-in is stored now, but Kiro still uses KIRO_API_KEY. Remove that from the environment.'
      : 'Kiro is signed out.'
  }

  private get checks(): Workspace {
    return this.context.host.agents.checks
  }

  private async runFlow(
    flow: DeviceFlow,
    bin: string,
    method: string[],
    by: Author,
  ): Promise<string> {
    // Login refuses while a sign-in is stored, even one that has expired.
    await this.logOut(bin)
    await seedHome(this.context, this.checks)
    await flow.run(bin, method, this.checks)
    const who = await whoami({ bin }, this.checks)
    if (!who) throw new Error('The sign-in ended, but Kiro is still signed out.')
    this.noteChange('signed_in', by, who)
    return `Kiro is signed in ${who.words}.`
  }

  private async logOut(bin: string): Promise<void> {
    const result = await this.checks.run(kiroCli({ bin }, this.checks, ['logout']))
    // It also fails when nobody was signed in.
    if (result.code !== 0 && (await whoami({ bin }, this.checks))) {
      throw new Error(`kiro-cli logout failed: ${causeOf(result)}`)
    }
    this.watch.expired = false
  }

  private noteChange(event: string, by: Author, who?: Who): void {
    this.failure = undefined
    this.watch.reset()
    this.context.host.audit(event, by, who && { account: who.words })
    announceChange(this.context)
  }
}
