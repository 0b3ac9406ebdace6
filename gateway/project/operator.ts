import type { Child } from '../workspace/contract.ts'
import { shell } from '../workspace/programs.ts'
import type { Workspaces } from '../workspace/workspaces.ts'
import { finish, succeeded, type Spawner } from '../workspace/spawner.ts'

// The project's own hooks and file monitor never run on our account.
const GIT_SETTINGS = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'safe.directory': '*',
}
const GIT_ENV = Object.fromEntries([
  ['GIT_OPTIONAL_LOCKS', '0'],
  ['GIT_TERMINAL_PROMPT', '0'],
  ['GIT_CONFIG_COUNT', String(Object.keys(GIT_SETTINGS).length)],
  ...Object.entries(GIT_SETTINGS).flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]),
]) as Record<string, string>

export interface OperatorRun {
  args?: string[]
  input?: string
  timeoutMs?: number
}

/** Runs scripts on a project with the rights of whoever owns it. No workspace's code runs so. */
export class Operator {
  constructor(
    private readonly spawner: Spawner,
    private readonly workspaces: Workspaces,
  ) {}

  spawn(folder: string, script: string, args: string[] = []): Child {
    const site = folder === '/' ? undefined : this.workspaces.warySite(folder)
    if (site) return this.spawner.inWorkspace(site, { ...shell(script, ...args), env: GIT_ENV })
    const env = { ...GIT_ENV, SSH_AUTH_SOCK: process.env.SSH_AUTH_SOCK }
    return this.spawner.asOperator(folder, { ...shell(script, ...args), env })
  }

  /** Input and output are bytes, held as latin1 so that no file name is altered. */
  async run(folder: string, script: string, options: OperatorRun = {}): Promise<string> {
    const { args, input = '', timeoutMs } = options
    const child = this.spawn(folder, script, args)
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
