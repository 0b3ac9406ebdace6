// Kiro's own files in a confined workspace's home. The user's real ones are never written.
import { isDeepStrictEqual } from 'node:util'
import { asObject, isObject, shell, type Params, type Workspace } from '../../gateway/api.ts'
import { causeOf } from './cli.ts'
import type { Context } from './context.ts'
import { MCP_GATEWAY, mcpGateway } from './mcp-gateway.ts'
import type { Settings } from './settings.ts'

const READ = `
  for name; do
    file="$HOME/.kiro/settings/$name"
    if [ -f "$file" ]; then head -c 1048576 "$file"; fi
    printf '\\0'
  done`
const WRITE = `
  mkdir -p "$HOME/.kiro/settings"
  cd "$HOME/.kiro/settings"
  cat >"$1.draft"
  mv -f "$1.draft" "$1"`

/** Sets Postern's keys, and leaves all others as they are. */
export async function seedHome({ host, settings }: Context, workspace: Workspace): Promise<void> {
  if (!host.agents.confined) return
  const edits = Object.entries({ 'cli.json': withDefaults, 'mcp.json': withMcpGateway })
  const read = await workspace.run(shell(READ, ...edits.map(([name]) => name)))
  const texts = read.stdout.split('\0')
  for (const [index, [name, edit]] of edits.entries()) {
    const stored = read.code === 0 ? parse(texts[index]) : undefined
    if (!stored) {
      host.log.warn(
        { workspace: workspace.id },
        `Kiro’s ${name} cannot be read as JSON, and is left alone`,
      )
      continue
    }
    const wanted = edit(stored, settings)
    if (isDeepStrictEqual(stored, wanted)) continue
    const input = `${JSON.stringify(wanted, null, 2)}\n`
    const written = await workspace.run(shell(WRITE, name), { input })
    if (written.code !== 0) throw new Error(`Kiro’s ${name} cannot be written: ${causeOf(written)}`)
  }
}

function withDefaults(stored: Params, { telemetry, contentCollection }: Settings): Params {
  return {
    ...stored,
    'telemetry.enabled': telemetry,
    'codeWhisperer.shareCodeWhispererContentWithAWS': contentCollection,
    'app.disableAutoupdates': true,
    // Otherwise a v3 start rewrites the project's v2 agent files.
    'chat.enableAutoAgentUpgrade': false,
  }
}

function withMcpGateway(stored: Params, settings: Settings): Params {
  const server = mcpGateway(settings)
  const { [MCP_GATEWAY]: ours, ...others } = asObject(stored.mcpServers)
  if (!server) return ours ? { ...stored, mcpServers: others } : stored
  return { ...stored, mcpServers: { ...others, [MCP_GATEWAY]: { ...asObject(ours), ...server } } }
}

function parse(text = ''): Params | undefined {
  try {
    // Trimming also takes a byte-order mark off.
    const value: unknown = JSON.parse(text.trim() || '{}')
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}
