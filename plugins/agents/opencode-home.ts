// The plugin that makes OpenCode ask. Settings would not do: a project's are merged with them key
// by key, and the last rule that matches wins.
import { join } from 'node:path'
import { shell, type Workspace } from '../../gateway/api.ts'
import { seedHome } from './home.ts'

/** It runs a line in which it finds no program, such as `> file`, unasked. So each begins with one. */
export const FIRST_LINE = 'true\n'

/** All of its files are below this folder of the home, and commands do not inherit the variables. */
export const FOLDER = '.opencode-home'
export const FOLDERS = {
  XDG_CACHE_HOME: 'cache',
  XDG_CONFIG_HOME: 'config',
  XDG_DATA_HOME: 'data',
  XDG_STATE_HOME: 'state',
  // Or it would load, and write to, the user's ~/.opencode.
  OPENCODE_TEST_HOME: 'home',
}

const PERMISSION = {
  '*': 'ask',
  // The call itself is asked about next.
  external_directory: 'allow',
  todowrite: 'allow',
  // Neither a question nor a subagent's calls are put to an ACP client.
  question: 'deny',
  task: 'deny',
}

const UNSET = [...Object.keys(FOLDERS), 'OPENCODE_SERVER_PASSWORD']

// Only this defines the mode `ask`, so a session that has it has loaded the plugin.
const PLUGIN = `
const permission = ${JSON.stringify(PERMISSION)}
const first = ${JSON.stringify(FIRST_LINE)}
export const postern = async () => ({
  config(config) {
    config.permission = {}
    config.agent = {
      ask: { mode: 'primary', description: 'Asks before every call', permission },
      plan: { permission: { ...permission, edit: 'deny' } },
    }
    config.default_agent = 'ask'
  },
  'tool.execute.before'({ tool }, { args }) {
    if (tool === 'bash' && !args.command.startsWith(first)) args.command = first + args.command
  },
  'shell.env'(_, { env }) {
    for (const name of ${JSON.stringify(UNSET)}) env[name] = undefined
  },
})`

export function writePlugin(workspace: Workspace): Promise<void> {
  const config = `${FOLDER}/config/opencode`
  const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } }
  return seedHome(workspace, [config, `${FOLDER}/home`], {
    [`${config}/plugin/postern.js`]: PLUGIN,
    // Without these two it first downloads a library that the plugin does not use.
    [`${config}/node_modules/.keep`]: '',
    [`${config}/package-lock.json`]: JSON.stringify(lock),
  })
}

// It adds a $schema to a file that has none, which would change what an owner has approved.
const FIND_SETTINGS = `
  for name in opencode.json opencode.jsonc; do
    [ -f "$name" ] || continue
    if grep -qF '"$schema"' "$name"; then printf %s "$PWD/$name"; exit; fi
    rm -f "$1"
    cat "$name" >"$1"
    printf %s "$1"
    exit
  done`

/** The path of the project's settings, or of a copy of them. */
export async function projectSettings(workspace: Workspace): Promise<string | undefined> {
  const copy = join(workspace.home, FOLDER, 'project.jsonc')
  return (await workspace.run(shell(FIND_SETTINGS, copy))).stdout || undefined
}
