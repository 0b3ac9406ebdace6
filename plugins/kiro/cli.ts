// How kiro-cli is found and run.
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { AgentError, findProgram, shell, type Program, type Workspace } from '../../gateway/api.ts'

// The gateway moves to its state folder once the plugins have been imported.
const STARTED_IN = process.cwd()

export interface CliSettings {
  bin: string
  apiKey?: string
}

export function kiroCli(
  { bin, apiKey }: CliSettings,
  { home }: Workspace,
  args: string[],
): Program {
  return {
    command: locate(bin),
    args,
    env: {
      KIRO_API_KEY: apiKey,
      KIRO_NO_AUTO_UPDATE: '1',
      // By default the engine is unpacked beside the sign-in, where one chat could change it for all.
      KIRO_RUNTIME_DIR: join(home, '.cache/kiro-runtime'),
    },
    signIn: '.local/share/kiro-cli',
  }
}

/** A v2 process that was killed leaves a lock, and its session then refuses to load. */
export async function unlock(workspace: Workspace, sessionId: string): Promise<void> {
  if (!/^[\w-]+$/.test(sessionId)) return
  await workspace.run(shell('rm -f "$HOME/.kiro/sessions/cli/$1.lock"', sessionId))
}

function locate(bin: string): string {
  const isPath = bin.includes('/')
  const wanted = isPath ? resolve(STARTED_IN, bin.replace(/^~(?=\/)/, homedir)) : bin
  const found = findProgram(wanted)
  if (found) return found
  const cause = isPath ? `${wanted} is not an executable file` : `${bin} is not on the PATH`
  const cure = 'Install kiro-cli, or set POSTERN_KIRO_BIN to where it is.'
  throw new AgentError('missing', `Kiro is not installed: ${cause}. ${cure}`)
}
