import type { Workspace } from './contract.ts'
import { shell } from './programs.ts'
import { succeeded } from './spawner.ts'

/** Enough for the largest project that fits on a volume. */
export const LONG_MS = 30 * 60_000

/** What one of the gateway's own scripts prints in a workspace. Throws if it fails. */
export async function runScript(
  workspace: Workspace,
  script: string,
  args: string[] = [],
  input?: string | Uint8Array,
): Promise<string> {
  const result = await workspace.run(shell(script, ...args), { input, timeoutMs: LONG_MS })
  return succeeded(result).stdout
}
