import type { Workspace } from '../../gateway/api.ts'
import { stampOf, type Cli } from './cli.ts'
import { signedOut } from './errors.ts'
import { whoami } from './sign-in/whoami.ts'

/** Throws unless Kiro can run. The result stands for the account and the binary. */
export async function check(cli: Cli, workspace: Workspace): Promise<string> {
  const who = await whoami(cli, workspace)
  if (!who) throw signedOut()
  return [who.printed, stampOf(cli.bin)].join('\n')
}
