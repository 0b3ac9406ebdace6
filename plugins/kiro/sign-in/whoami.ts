import { AgentError, type Workspace } from '../../../gateway/api.ts'
import { causeOf, kiroCli, type Cli } from '../cli.ts'

const WHOAMI_MS = 20_000
const METHODS = new Map([
  ['BuilderId', 'Builder ID'],
  ['IamIdentityCenter', 'Identity Center'],
  ['ApiKey', 'an API key'],
])

export interface Who {
  isKey: boolean
  /** Such as "as dev@example.com with Builder ID". */
  words: string
  printed: string
}

/** Nothing if Kiro is signed out. A sign-in that has expired may still be reported. */
export async function whoami(cli: Cli, workspace: Workspace): Promise<Who | undefined> {
  const program = kiroCli(cli, workspace, ['whoami', '--format', 'json'])
  const result = await workspace.run(program, { timeoutMs: WHOAMI_MS })
  // Not parsed as JSON: Identity Center follows it with a profile in plain text.
  const printed = result.stdout
  if (/"account":\s*null/.test(printed)) return undefined
  if (result.code !== 0)
    throw new AgentError('failed', `kiro-cli whoami failed: ${causeOf(result)}`)
  const type = /"accountType":\s*"([^"]+)"/.exec(printed)?.[1] ?? 'an account'
  const email = /"email":\s*"([^"]+)"/.exec(printed)?.[1]
  const words = `${email ? `as ${email} ` : ''}with ${METHODS.get(type) ?? type}`
  return { isKey: type === 'ApiKey', words, printed }
}
