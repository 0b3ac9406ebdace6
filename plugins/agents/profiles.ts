import type { Access, Driver, Profile } from './contract.ts'
import { variables, type Custom, type Settings } from './settings.ts'

interface Bundled extends Pick<Profile, 'label' | 'command' | 'config'> {
  name: 'claude' | 'codex' | 'deepseek' | 'gemini' | 'opencode'
  npm: string
  driver(access: Access): Promise<Driver>
}

const CLAUDE_ADAPTER = {
  command: 'claude-agent-acp',
  npm: '@agentclientprotocol/claude-agent-acp',
  // The front matter of agents, commands and skills can hold hooks.
  config: [
    '.mcp.json',
    '.claude/settings.json',
    '.claude/settings.local.json',
    '.claude/agents',
    '.claude/commands',
    '.claude/hooks',
    '.claude/skills',
  ],
}

// It loads the plugins in these even when it is told to ignore the project.
const OPENCODE_CONFIG = [
  'opencode.json',
  'opencode.jsonc',
  '.opencode/opencode.json',
  '.opencode/opencode.jsonc',
  '.opencode/plugin',
  '.opencode/plugins',
]

const BUNDLED: Bundled[] = [
  {
    name: 'claude',
    label: 'Claude Code',
    ...CLAUDE_ADAPTER,
    driver: async (access) => (await import('./claude.ts')).claude(access, '.claude'),
  },
  {
    name: 'codex',
    label: 'Codex',
    command: 'codex-acp',
    npm: '@agentclientprotocol/codex-acp',
    // It is told not to trust the project, and so reads nothing from .codex.
    config: [],
    driver: async (access) => (await import('./codex.ts')).codex(access),
  },
  {
    name: 'deepseek',
    label: 'DeepSeek',
    ...CLAUDE_ADAPTER,
    driver: async (access) => (await import('./claude.ts')).claude(access, '.deepseek'),
  },
  {
    name: 'gemini',
    label: 'Gemini CLI',
    command: 'gemini',
    npm: '@google/gemini-cli',
    // GEMINI.md, skills and commands are only text to it over ACP.
    config: [
      '.gemini/settings.json',
      '.gemini/.env',
      '.gemini/agents',
      '.gemini/extensions',
      '.gemini/hooks',
      '.gemini/policies',
      '.gemini/sandbox.Dockerfile',
      '.gemini/sandbox.bashrc',
    ],
    driver: async (access) => (await import('./gemini.ts')).gemini(access),
  },
  {
    name: 'opencode',
    label: 'OpenCode',
    command: 'opencode',
    npm: 'opencode-ai',
    config: OPENCODE_CONFIG,
    driver: async (access) => (await import('./opencode.ts')).opencode(access, OPENCODE_CONFIG),
  },
]

export function profilesOf(settings: Settings): Profile[] {
  return [
    ...BUNDLED.map((each) => bundled(each, settings)),
    ...Object.entries(settings.custom).map(([name, each]) => custom(name, each)),
  ]
}

function bundled(profile: Bundled, settings: Settings): Profile {
  const { name, npm } = profile
  const key = settings[`${name}ApiKey`]
  const access = { key, url: settings[`${name}Url`], model: settings[`${name}Model`] }
  // OpenCode has no list of the models at another address.
  const needsModel = name === 'opencode' && access.url && !access.model
  const noModel = needsModel ? 'POSTERN_AGENTS_OPENCODE_MODEL' : undefined
  return {
    ...profile,
    install: `Install it with \`npm install -g ${npm}\`.`,
    lacks: key ? noModel : variables[`${name}ApiKey`],
    driver: () => profile.driver(access),
  }
}

function custom(name: string, given: Custom): Profile {
  const { label = name, command, args, env, secrets, modes, config } = given
  return {
    name,
    label,
    command,
    config,
    install: `Install it, or mend "agents.custom.${name}.command" in the settings.`,
    driver: async () => ({
      prepare: async () => ({ args, env: { ...env, ...secrets } }),
      modes,
      gaps: () => undefined,
    }),
  }
}
