import { globSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Workspace } from '../../gateway/api.ts'
import { stampOf, type Cli } from './cli.ts'
import { signedOut } from './errors.ts'
import { whoami } from './sign-in/whoami.ts'

const SETTINGS = ['{settings,agents,steering,hooks}/**', 'skills/*/SKILL.md']

/** Throws unless Kiro can run. The result stands for the account, the binary and the settings. */
export async function check(cli: Cli, workspace: Workspace): Promise<string> {
  const who = await whoami(cli, workspace)
  if (!who) throw signedOut()
  return [who.printed, ...[cli.bin, ...userSettings()].map(stampOf)].join('\n')
}

/** Kiro reads these only when it is unconfined. Otherwise a change costs no more than a spare. */
function userSettings(): string[] {
  const cwd = join(homedir(), '.kiro')
  return globSync(SETTINGS, { cwd })
    .sort()
    .map((path) => join(cwd, path))
}
