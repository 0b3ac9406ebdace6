// The settings and rules that make Gemini CLI ask before every call.
import { globSync } from 'node:fs'
import { join } from 'node:path'
import { AgentError, capabilities, shell, type Gap, type Workspace } from '../../gateway/api.ts'

/** GEMINI.md, skills and commands are only text to it over ACP. */
export const CONFIG = [
  '.gemini/settings.json',
  '.gemini/.env',
  '.gemini/agents',
  '.gemini/extensions',
  '.gemini/hooks',
  '.gemini/policies',
  '.gemini/sandbox.Dockerfile',
  '.gemini/sandbox.bashrc',
]

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false },
  // A project's .env could name other settings, or change what every allowed command runs.
  advanced: { ignoreLocalEnv: true },
}

const RULES = `
[[rule]]
toolName = "*"
decision = "ask_user"
priority = 900

# Unless its rule has a pattern, a command that Gemini takes for safe, such as cat, runs unasked.
[[rule]]
toolName = "run_shell_command"
argsPattern = "."
decision = "ask_user"
priority = 910

[[rule]]
toolName = "run_shell_command"
modes = ["plan"]
decision = "deny"
priority = 920

# Its request would not show that this search reads ignored files too.
[[rule]]
toolName = "grep_search"
argsPattern = '"no_ignore":true'
decision = "deny"
priority = 920

# A subagent's calls are not put to an ACP client.
[[rule]]
toolName = "invoke_agent"
decision = "deny"
priority = 920

# This only gives the conversation a heading.
[[rule]]
toolName = "update_topic"
decision = "allow"
priority = 920
`

// An empty .env here is found before any other in the home.
const WRITE = `
  mkdir -p "$1/.gemini"
  cd "$1/.gemini"
  rm -rf settings.json .env policies extensions agents
  mkdir policies
  : >.env
  printf %s "$2" >settings.json
  printf %s "$3" >policies/postern.toml`

const SYSTEM_RULES = '{/etc/gemini-cli,/Library/Application Support/GeminiCli}/policies/*.toml'

/** At each start, so that nothing left by an earlier turn stays in force. Returns the rules' file. */
export async function seedHome(workspace: Workspace): Promise<string> {
  const { home } = workspace
  const { code, stderr } = await workspace.run(shell(WRITE, home, JSON.stringify(SETTINGS), RULES))
  if (code !== 0) throw new AgentError('failed', `Gemini CLI could not be set up: ${stderr}`)
  return join(home, '.gemini/policies/postern.toml')
}

/** Gemini cannot list its rules. Only the machine's own outrank Postern's. */
export function systemGaps(): Gap[] {
  const [file] = globSync(SYSTEM_RULES)
  const why = `This machine’s rules for Gemini CLI (${file}) outrank Postern’s, and may allow calls unasked. Remove them to be asked about everything.`
  return file ? capabilities.map((capability) => ({ capability, why })) : []
}
