// Kiro's own files in a workspace's home. The user's real ones are never written.
import { isDeepStrictEqual } from 'node:util'
import {
  asObject,
  isObject,
  shell,
  type Gap,
  type Params,
  type Workspace,
} from '../../gateway/api.ts'
import { causeOf } from './cli.ts'
import type { Context } from './context.ts'
import { kiroHome } from './folders.ts'
import { MCP_GATEWAY, mcpGateway } from './mcp-gateway.ts'
import type { Settings } from './settings.ts'

// Confinement may have been turned on since the links were made.
const UNLINK = `
  for folder in "$1" "$1/settings"; do
    if [ -L "$folder" ]; then rm "$folder"; fi
    mkdir -p "$folder"
    find "$folder" -maxdepth 1 -type l -delete
  done`
// cli.json is a copy, because Postern's keys go into it.
const LINK = `${UNLINK}
  rm -f "$1/settings/cli.json"
  own="$HOME/.kiro"
  for path in "$own"/agents "$own"/steering "$own"/skills "$own"/hooks "$own"/powers \\
    "$own"/prompts "$own"/settings/*; do
    [ -e "$path" ] || continue
    ours="$1\${path#"$own"}"
    if [ -e "$ours" ]; then mv "$ours" "$ours.$$"; fi
    if [ "$path" = "$own/settings/cli.json" ]; then cat "$path" >"$ours"
    else ln -sfn "$path" "$ours"; fi
  done`
const READ = `
  cd "$1"
  shift
  for name; do
    if [ -f "settings/$name" ]; then head -c 1048576 "settings/$name" || printf '!'; fi
    printf '\\0'
  done
  find agents/ powers/installed/ settings/lsp.json ! -type d 2>/dev/null | head -n 5`
const WRITE = `
  cd "$1/settings"
  rm -f "$2.draft"
  cat >"$2.draft"
  mv -f "$2.draft" "$2"`

/**
 * Sets Postern's keys in the workspace's KIRO_HOME, and leaves all others as they are. Unconfined,
 * the rest of it is links to the user's own files. Returns a gap if a command has left something in
 * a confined home from which Kiro starts programs.
 */
export async function seedHome({ host, settings }: Context, workspace: Workspace): Promise<Gap[]> {
  const { confined } = host.agents
  const home = kiroHome(workspace)
  const edits = Object.entries({
    'cli.json': withDefaults,
    ...(confined && { 'mcp.json': withMcpGateway }),
  })
  const script = (confined ? UNLINK : LINK) + READ
  const read = await workspace.run(shell(script, home, ...edits.map(([name]) => name)))
  if (read.code !== 0) throw new Error(`Kiro’s settings cannot be set up: ${causeOf(read)}`)
  const texts = read.stdout.split('\0')
  for (const [index, [name, edit]] of edits.entries()) {
    const stored = parse(texts[index])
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
    const written = await workspace.run(shell(WRITE, home, name), { input })
    if (written.code !== 0) throw new Error(`Kiro’s ${name} cannot be written: ${causeOf(written)}`)
  }
  if (!confined) return []
  const [, mcp = '', found = ''] = texts
  const files = [...(/"command"/.test(mcp) ? ['settings/mcp.json'] : []), ...found.split('\n')]
  return gapsFor(files.filter(Boolean))
}

function gapsFor(files: string[]): Gap[] {
  const names = files.map((file) => `~/.kiro/${file}`).join(', ')
  const why = `Kiro may start the programs that are named in this chat’s ${names}. Remove what you did not put there, or start a chat with /new.`
  return files.length ? [{ capability: 'shell', why }] : []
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
