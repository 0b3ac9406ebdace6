// Claude Code's adapter, which also serves DeepSeek.
import { join } from 'node:path'
import {
  asObject,
  asObjects,
  asText,
  shell,
  unclear,
  type Act,
  type Asking,
  type Gap,
  type Params,
  type Workspace,
} from '../../gateway/api.ts'
import { findAbove } from './above.ts'
import { askingTo } from './asking.ts'
import type { Access, Driver } from './contract.ts'
import { seedHome } from './home.ts'
import { machineGaps } from './gaps.ts'

/** A rule that asks beats one that allows, wherever either stands. */
const SETTINGS = {
  permissions: {
    ask: ['*'],
    defaultMode: 'default',
    disableAutoMode: 'disable',
    disableBypassPermissionsMode: 'disable',
  },
  // It would run whatever fits in its own sandbox unasked.
  sandbox: { enabled: false },
  disableSkillShellExecution: true,
  disableRemoteControl: true,
}

const SERVERS = '.mcp.json'

/** Where it looks for servers, hooks and rules, besides its settings. */
const STALE = ['.claude.json', 'backups', 'agents', 'commands', 'plugins', 'skills']

/** These touch only its own list of tools or tasks. */
const IDLE_TOOL = /^(ToolSearch|TodoWrite|Task(Create|Get|List|Update))$/

const IMPORTS: Gap = {
  capability: 'read',
  why: 'Claude Code reads the files that a CLAUDE.md names with @ unasked.',
}

/** `folder` is in the home, and keeps one vendor's sessions apart from another's. */
export function claude({ key, url, model }: Access, folder: string): Driver {
  let servers: Params = {}
  return {
    async prepare(workspace) {
      const stale = STALE.map((name) => join(folder, name))
      await seedHome(workspace, stale, { [`${folder}/settings.json`]: JSON.stringify(SETTINGS) })
      servers = await ownServersOnly(workspace)
      return {
        env: {
          ANTHROPIC_API_KEY: key,
          ANTHROPIC_BASE_URL: url,
          ANTHROPIC_MODEL: model,
          CLAUDE_CONFIG_DIR: join(workspace.home, folder),
          XDG_CACHE_HOME: join(workspace.home, '.cache'),
          // Policy judges a command's paths from the workspace, so a `cd` must not outlast its call.
          CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: '1',
          // Updates, telemetry and error reports.
          CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        },
      }
    },
    modes: ['default', 'plan'],
    refuses: /^\s*(\/(plugins?|marketplace|config|settings|remote-control|rc))(?!\S)/i,
    gaps: () => [
      IMPORTS,
      ...machineGaps(
        '{/etc/claude-code,/Library/Application Support/ClaudeCode}/managed-settings*',
      ),
    ],
    dialect: () => ({
      call(method, params, plain) {
        if (method === 'session/prompt') return plain(withoutMentions(params))
        if (method !== 'session/new' && method !== 'session/load') return plain(params)
        // Given this way, they outrank the project's.
        const options = { settings: SETTINGS, ...servers }
        return plain({ ...params, _meta: { claudeCode: { options } } })
      },
      ask: (_, params, plain) => askingFor(params, plain(params)),
    }),
  }
}

/** It would start the servers of every .mcp.json up to the root, such as one in the user's home. */
async function ownServersOnly(workspace: Workspace): Promise<Params> {
  if (!(await findAbove(workspace, [SERVERS]))) return {}
  const { code } = await workspace.run(shell('[ -f "$1" ]', SERVERS))
  return { strictMcpConfig: true, extraArgs: code === 0 ? { 'mcp-config': SERVERS } : {} }
}

function askingFor(params: Params, asking: Asking | undefined): Asking | undefined {
  const call = asObject(params.toolCall)
  if (!asking || !IDLE_TOOL.test(asText(call.name) ?? ''))
    return askingTo(actOf(call, asking?.question?.act), asking)
  const once = asObjects(params.options).find(({ kind }) => kind === 'allow_once')
  return once
    ? { reply: () => ({ outcome: { outcome: 'selected', optionId: once.optionId } }) }
    : asking
}

/** It would attach each `@path` in a prompt's last block unasked, whoever had written it. */
function withoutMentions(params: Params): Params {
  const prompt = asObjects(params.prompt)
  if (!asText(prompt.at(-1)?.text)?.includes('@')) return params
  const text = '<note>Files named with @ are not attached. Read those that you need.</note>'
  return { ...params, prompt: [...prompt, { type: 'text', text }] }
}

function actOf(call: Params, plain: Act | undefined): Act | undefined {
  const name = asText(call.name) ?? 'tool'
  const server = asText(asObject(asObject(asObject(call._meta).claudeCode).mcpServer).name)
  if (server) return { capability: 'mcp', server, tool: name.slice(`mcp__${server}__`.length) }
  // Each of a subagent's calls is asked about. With isolation it would first make a worktree.
  if (name === 'Agent' && !asObject(call.rawInput).isolation)
    return { capability: 'other', name: 'subagent' }
  return plain?.capability === 'other' ? unclear(name) : undefined
}
