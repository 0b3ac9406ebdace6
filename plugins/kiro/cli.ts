// How kiro-cli is run.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { shell, type Exit, type Program, type Workspace } from '../../gateway/api.ts'
import { isSessionId, kiroHome } from './folders.ts'

export const SIGN_IN = '.local/share/kiro-cli'

export interface Cli {
  /** An absolute path. */
  bin: string
  apiKey?: string
  telemetry?: boolean
  /** Where the engine is, or is to be unpacked. Without it, in the workspace's own home. */
  runtime?: string
}

export function kiroCli(
  { bin, apiKey, telemetry, runtime }: Cli,
  workspace: Workspace,
  args: string[],
): Program {
  return {
    command: bin,
    args,
    env: {
      KIRO_API_KEY: apiKey,
      KIRO_DISABLE_TELEMETRY: telemetry ? undefined : '1',
      KIRO_HOME: kiroHome(workspace),
      KIRO_NO_AUTO_UPDATE: '1',
      // By default the engine is unpacked beside the sign-in, where one chat could change it for all.
      KIRO_RUNTIME_DIR: runtime ?? join(workspace.home, '.cache/kiro-runtime'),
    },
    signIn: SIGN_IN,
  }
}

/** Throws if the binary does not run here. */
export async function versionOf(bin: string, workspace: Workspace): Promise<string> {
  const result = await workspace.run(kiroCli({ bin }, workspace, ['--version']))
  const version = /\d+\.\d+\S*/.exec(result.stdout)?.[0]
  if (result.code === 0 && version) return version
  throw new Error(`kiro-cli does not run on this system (${causeOf(result)}).`)
}

export function causeOf({ stderr, code, signal }: Exit): string {
  return stderr.trim().split('\n').at(-1) || `it ended with ${signal ?? `code ${code}`}`
}

/** Changes when the file does. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false })
  return JSON.stringify(stats?.isFile() ? [path, stats.size, stats.mtimeMs] : [path])
}

/** A v2 process that was killed leaves a lock, and its session then refuses to load. */
export async function unlock(workspace: Workspace, sessionId: string): Promise<void> {
  if (!isSessionId(sessionId)) return
  await workspace.run(shell('rm -f "$1/sessions/cli/$2.lock"', kiroHome(workspace), sessionId))
}
