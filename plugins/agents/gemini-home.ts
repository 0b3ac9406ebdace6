// The settings and rules that make Gemini CLI ask before every call.
import { join } from 'node:path'
import type { Workspace } from '../../gateway/api.ts'
import { seedHome } from './home.ts'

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

const RULES_FILE = '.gemini/policies/postern.toml'

/** Returns the path of the rules. */
export async function writeRules(workspace: Workspace): Promise<string> {
  await seedHome(workspace, ['.gemini/policies', '.gemini/extensions', '.gemini/agents'], {
    '.gemini/settings.json': JSON.stringify(SETTINGS),
    // It is found before any other .env in the home.
    '.gemini/.env': '',
    [RULES_FILE]: RULES,
  })
  return join(workspace.home, RULES_FILE)
}
