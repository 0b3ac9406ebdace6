import { join } from 'node:path'
import { asObject, asText, type Act, type Dialect, type Params } from '../../gateway/api.ts'
import { askingTo } from './asking.ts'
import { unwrap } from './codex-command.ts'
import type { Access, Driver } from './contract.ts'
import { seedHome } from './home.ts'
import { machineGaps } from './gaps.ts'

/** Its other modes run whatever fits in Codex's own sandbox unasked, reads of secrets included. */
const MODE = 'external-sandbox'

const SETTINGS = `
model_provider = "postern"
# Nothing is read from a project that is not trusted, not even this.
developer_instructions = "If the working folder has an AGENTS.md, read it first and follow it."
allow_login_shell = false
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
# These would act, or fetch code, unasked.
web_search = "disabled"
features.apps = false
features.browser_use = false
features.computer_use = false
features.goals = false
features.hooks = false
features.image_generation = false
features.multi_agent = false
features.plugins = false
features.skill_mcp_dependency_install = false
features.view_image = false
agents.enabled = false
# What it types into a terminal is not asked about.
features.unified_exec_tty = false
# This would leave the key in a file.
features.shell_snapshot = false
model_providers.postern.name = "OpenAI API"
model_providers.postern.env_key = "OPENAI_API_KEY"
`

export function codex({ key, url, model }: Access): Driver {
  return {
    async prepare(workspace) {
      const varying = Object.entries({
        model,
        'model_providers.postern.base_url': url,
        [`projects.${JSON.stringify(workspace.folder)}.trust_level`]: 'untrusted',
      }).flatMap(([name, value]) => (value ? `${name} = ${JSON.stringify(value)}` : []))
      await seedHome(workspace, ['.codex/rules', '.codex/hooks.json', '.codex/.env'], {
        '.codex/config.toml': SETTINGS + varying.join('\n'),
      })
      return {
        env: {
          OPENAI_API_KEY: key,
          CODEX_HOME: join(workspace.home, '.codex'),
          CODEX_ACP_EXTERNAL_SANDBOX: 'true',
          INITIAL_AGENT_MODE: MODE,
        },
      }
    },
    modes: [MODE],
    gaps: () => machineGaps('/etc/codex/{*.toml,rules/*}'),
    dialect,
  }
}

function dialect(): Dialect {
  /** A request to use an MCP tool does not say which. Its announcement did. */
  const mcpCalls = new Map<unknown, Act>()
  return {
    translate(method, params, plain) {
      if (method === 'quota/status_update') return []
      const update = asObject(params.update)
      const id = asText(update.toolCallId)
      if (!id) return plain(params)
      const { is_mcp_tool_call: isMcp, terminal_output_delta: output } = asObject(update._meta)
      const { server, tool } = asObject(update.rawInput)
      if (isMcp && typeof server === 'string' && typeof tool === 'string')
        mcpCalls.set(id, { capability: 'mcp', server, tool })
      const updates = plain({ ...params, update: withCommand(update) })
      const text = asText(asObject(output).data)
      return text ? [{ type: 'tool_output', id, text }, ...updates] : updates
    },
    ask(_, params, plain) {
      const toolCall = withCommand(asObject(params.toolCall))
      return askingTo(mcpCalls.get(toolCall.toolCallId), plain({ ...params, toolCall }))
    },
  }
}

function withCommand(call: Params): Params {
  const input = asObject(call.rawInput)
  const command = asText(input.command)
  return command ? { ...call, rawInput: { ...input, command: unwrap(command) } } : call
}
