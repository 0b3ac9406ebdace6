import { messageOf } from '../errors.ts'
import { ForgeError, type Forge } from '../forge/contract.ts'
import type { Registry } from '../plugin/registry.ts'
import type { Login } from '../settings/core.ts'
import type { Child } from '../workspace/contract.ts'
import { shell } from '../workspace/programs.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import type { Project } from './projects.ts'
import { finish, succeeded, type Spawner } from '../workspace/spawner.ts'

// The project's own hooks and file monitor never run on our account.
const GIT_SETTINGS = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'safe.directory': '*',
}

/** How git says that a host would not have a login, or would not let it do that. */
const DENIED = /Authentication failed|could not read Username|not found|error: 40\d|remote rejected/

/** Git settings and variables for one run. */
export interface GitSetup {
  settings: Record<string, string>
  env: Record<string, string>
}

/** Hands git a project's token by the environment, which no workspace can see, and for its host alone. */
function gitLogin(source: string, login: Login): GitSetup {
  const helper = `!f() { printf 'username=%s\\npassword=%s\\n' "$LOGIN_USER" "$LOGIN_PASSWORD"; }; f`
  return {
    // The empty one keeps the user's own helpers from storing it.
    settings: { 'credential.helper': '', [`credential.${new URL(source).origin}.helper`]: helper },
    env: { LOGIN_USER: login.user, LOGIN_PASSWORD: login.password },
  }
}

function environmentOf(git?: GitSetup): Record<string, string> {
  const settings = Object.entries({ ...GIT_SETTINGS, ...git?.settings })
  const pairs = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  const always = {
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    GIT_CONFIG_COUNT: String(settings.length),
  }
  return { ...always, ...git?.env, ...(Object.fromEntries(pairs) as Record<string, string>) }
}

export interface OperatorRun {
  args?: string[]
  input?: string
  timeoutMs?: number
  git?: GitSetup
}

/** Runs scripts on a project with the rights of whoever owns it. No workspace's code runs so. */
export class Operator {
  constructor(
    private readonly spawner: Spawner,
    private readonly workspaces: Workspaces,
    private readonly forges: Registry<Forge>,
  ) {}

  /**
   * Runs a script that reaches a project's address, with the project's own token if it has one.
   * Otherwise it is with its forge's token, and where that is denied, with the user's credentials.
   */
  async reach(
    { source, login }: Project,
    folder: string,
    script: string,
    options: OperatorRun = {},
  ): Promise<string> {
    const attempt = (as?: Login): Promise<string> =>
      this.run(folder, script, { ...options, git: as && gitLogin(source, as) })
    const forge = this.forges
      .all()
      .find((each) => each.account.state().connected && each.git.pathAt(source))
    if (login || !forge) return attempt(login)
    const isDenied = (error: unknown): boolean =>
      error instanceof ForgeError || DENIED.test(messageOf(error))
    try {
      return await attempt(await forge.git.loginFor(source))
    } catch (error) {
      if (!isDenied(error)) throw error
      return attempt().catch((again: unknown) => {
        throw isDenied(again) ? error : again
      })
    }
  }

  /** Whether a folder is looked at with a chat's rights, and so without the user's own git settings. */
  isWary(folder: string): boolean {
    return folder !== '/' && this.workspaces.warySite(folder) !== undefined
  }

  spawn(folder: string, script: string, args: string[] = [], git?: GitSetup): Child {
    const site = folder === '/' ? undefined : this.workspaces.warySite(folder)
    if (site)
      return this.spawner.inWorkspace(site, { ...shell(script, ...args), env: environmentOf() })
    const env = { ...environmentOf(git), SSH_AUTH_SOCK: process.env.SSH_AUTH_SOCK }
    return this.spawner.asOperator(folder, { ...shell(script, ...args), env })
  }

  /** Input and output are bytes, held as latin1 so that no file name is altered. */
  async run(folder: string, script: string, options: OperatorRun = {}): Promise<string> {
    const { args, input = '', timeoutMs, git } = options
    const child = this.spawn(folder, script, args, git)
    const bytes = Buffer.from(input, 'latin1')
    return succeeded(await finish(child, { input: bytes, timeoutMs }, 'latin1')).stdout
  }
}

export function fromBytes(latin1: string): string {
  return Buffer.from(latin1, 'latin1').toString()
}

export function toBytes(text: string): string {
  return Buffer.from(text).toString('latin1')
}
