import { globSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { AgentError, type Workspace } from '../../gateway/api.ts'
import { kiroCli, type CliSettings } from './cli.ts'
import { signedOut } from './errors.ts'

const WHOAMI_MS = 20_000
const SETTINGS = ['{settings,agents,steering,hooks}/**', 'skills/*/SKILL.md']

/** Throws unless Kiro can run. The result stands for the account, the binary and the settings. */
export async function check(settings: CliSettings, workspace: Workspace): Promise<string> {
  const whoami = kiroCli(settings, workspace, ['whoami', '--format', 'json'])
  const { code, stdout, stderr } = await workspace.run(whoami, { timeoutMs: WHOAMI_MS })
  // The output is not parsed: Identity Center follows the JSON with a profile in plain text.
  if (/"account":\s*null/.test(stdout)) throw signedOut()
  if (code !== 0) {
    const cause = stderr.trim().split('\n').at(-1) || `it ended with code ${code}`
    throw new AgentError('failed', `kiro-cli whoami failed: ${cause}`)
  }
  return JSON.stringify([stdout, ...[whoami.command, ...userSettings()].map(stampOf)])
}

/** Kiro reads these only when it is unconfined. Otherwise a change costs no more than a spare. */
function userSettings(): string[] {
  const cwd = join(homedir(), '.kiro')
  return globSync(SETTINGS, { cwd })
    .sort()
    .map((path) => join(cwd, path))
}

function stampOf(path: string): unknown[] {
  const stats = statSync(path, { throwIfNoEntry: false })
  return stats?.isFile() ? [path, stats.ino, stats.size, stats.mtimeMs] : [path]
}
