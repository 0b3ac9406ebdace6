// Kiro's own files in a workspace's home. The user's real ones are never written.
import { isDeepStrictEqual } from 'node:util'
import { asObject, shell, type Gap, type Params, type Workspace } from '../../gateway/api.ts'
import { causeOf } from './cli.ts'
import type { Context } from './context.ts'
import { kiroHome } from './folders.ts'
import { GIVEN, readGiven, type Given } from './global/given.ts'
import { copyOwn, readOwn, RULES, type Own } from './global/own.ts'
import { entriesFor, globalServers, without } from './global/servers.ts'
import { storedInstructions } from './global/store.ts'
import { tryJson } from './json.ts'
import { MCP_GATEWAY } from './mcp-gateway.ts'
import { JSON_BYTES, printFile } from './print.ts'

const CLI = 'settings/cli.json'
const MCP = 'settings/mcp.json'
const INSTRUCTIONS = 'steering/postern-instructions.md'
/** Put back at every start. The rest can be large, and is copied when it changes. */
const RESTORED = /^(agents|hooks|powers|settings|steering)\//

// Nothing may be written through a link, which could lead to the user's own files. The one link,
// to $2, is for their rules: Kiro only reads those, and a new one must hold at once.
const READ = `
  project=$PWD
  for folder in "$1" "$1/settings"; do
    if [ -L "$folder" ]; then rm "$folder"; fi
    mkdir -p "$folder"
  done
  cd "$1"
  find . ./settings -maxdepth 1 -type l ! -path "./$2" -delete
  if [ -f "$HOME/.kiro/$2" ] && [ ! -L "$2" ]; then ln -sf "$HOME/.kiro/$2" "$2"; fi
  for file in ${CLI} ${MCP} ${GIVEN}; do ${printFile(4 * JSON_BYTES)}; done
  if [ -d hooks ] || [ -d "$project/.kiro/hooks" ]; then printf hooks; fi
  printf '\\0'
  find agents powers/installed settings/lsp.json ! -type d -print0 2>/dev/null |
    head -c ${4 * JSON_BYTES}`
const WRITE = `
  cd "$1"
  mkdir -p "\${2%/*}"
  rm -f "$2.draft"
  cat >"$2.draft"
  mv -f "$2.draft" "$2"`
const REMOVE = 'cd "$1"; xargs -0 rm -f --'

export interface Seeded {
  /** Where a command has left something in a confined home from which Kiro starts programs. */
  gaps: Gap[]
  /** Whether the home or the project has a folder of hooks. */
  hasHooks: boolean
}

export class Home {
  constructor(
    private readonly context: Context,
    private readonly workspace: Workspace,
  ) {}

  async seed(): Promise<Seeded> {
    const { host } = this.context
    const linked = host.agents.confined ? '' : RULES
    const [own, read] = await Promise.all([readOwn(host), this.run(READ, [linked])])
    const [cli, mcp = '', note, hooks, ...programs] = read.split('\0')
    const before = readGiven(note)
    const [files, { isPlanted, ...names }] = await Promise.all([
      this.giveFiles(own, before),
      this.giveServers(own, before, mcp),
      this.giveSettings(own, cli),
    ])
    const given: Given = { files, ...names }
    if (!isDeepStrictEqual(given, before)) await this.write(GIVEN, JSON.stringify(given))
    const hasHooks = !!hooks || Object.keys(files).some((path) => path.startsWith('hooks/'))
    if (!host.agents.confined) return { gaps: [], hasHooks }
    const isGone = (path: string): boolean => path in before.files && !(path in files)
    const planted = programs.filter((path) => path && !files[path] && !isGone(path))
    return { gaps: gapsFor(isPlanted ? [MCP, ...planted] : planted), hasHooks }
  }

  /** A file that could not be given or taken away has no checksum, and is tried again next time. */
  private async giveFiles(own: Own, before: Given): Promise<Given['files']> {
    const { host } = this.context
    const instructions = storedInstructions(host)
    const files = { ...own.files, ...(instructions && { [INSTRUCTIONS]: 'written' }) }
    const gone = Object.keys(before.files).filter((path) => !(path in files))
    const due = Object.keys(own.files).filter(
      (path) => RESTORED.test(path) || own.files[path] !== before.files[path],
    )
    if (own.problem) this.warn(own.problem)
    try {
      if (gone.length) await this.run(REMOVE, [], gone.join('\0'))
      if (instructions)
        await this.write(INSTRUCTIONS, `---\ninclusion: always\n---\n\n${instructions}`)
      await copyOwn(host, due, this.workspace)
      return files
    } catch (error) {
      this.warn('Kiro starts without some of the files that every chat gets', error)
      return { ...files, ...Object.fromEntries([...gone, ...due].map((path) => [path, ''])) }
    }
  }

  private async giveServers(
    own: Own,
    before: Given,
    text: string,
  ): Promise<Omit<Given, 'files'> & { isPlanted: boolean }> {
    const global = globalServers(this.context, own.mcp)
    if (global.problem) this.warn(global.problem)
    const stored = this.parse(MCP, text)
    if (!stored) return { servers: before.servers, keys: before.keys, isPlanted: true }

    const [servers, keys] = [[...global.servers.keys()], Object.keys(global.rest)]
    const others = without(asObject(stored.mcpServers), [
      MCP_GATEWAY,
      ...before.servers,
      ...servers,
    ])
    const rest = without(stored, ['mcpServers', ...before.keys, ...keys])
    const mcpServers = { ...others, ...entriesFor(this.context, this.workspace, global) }
    const isEmpty = !stored.mcpServers && !servers.length
    await this.update(MCP, stored, { ...rest, ...global.rest, ...(!isEmpty && { mcpServers }) })
    return { servers, keys, isPlanted: JSON.stringify([others, rest]).includes('"command"') }
  }

  private async giveSettings(own: Own, text: string | undefined): Promise<void> {
    const { host, settings } = this.context
    const stored = this.parse(CLI, text)
    if (!stored) return
    const { value, problem } = tryJson(`~/.kiro/${CLI}`, own.cli)
    if (problem) this.warn(problem)
    await this.update(CLI, stored, {
      ...(host.agents.confined && stored),
      ...value,
      'telemetry.enabled': settings.telemetry,
      'codeWhisperer.shareCodeWhispererContentWithAWS': settings.contentCollection,
      'app.disableAutoupdates': true,
      // Otherwise a v3 start rewrites the project's v2 agent files.
      'chat.enableAutoAgentUpgrade': false,
    })
  }

  private parse(file: string, text: string | undefined): Params | undefined {
    const { value, problem } = tryJson(`This chat’s ~/.kiro/${file}`, text)
    if (problem) this.warn(`${problem} It is left alone.`)
    return value
  }

  private async update(file: string, stored: Params, wanted: Params): Promise<void> {
    if (!isDeepStrictEqual(stored, wanted)) await this.write(file, JSON.stringify(wanted, null, 2))
  }

  private async write(file: string, text: string): Promise<void> {
    await this.run(WRITE, [file], `${text}\n`)
  }

  private async run(script: string, args: string[] = [], input?: string): Promise<string> {
    const { workspace } = this
    const result = await workspace.run(shell(script, kiroHome(workspace), ...args), { input })
    if (result.code === 0) return result.stdout
    throw new Error(`Kiro’s settings cannot be set up: ${causeOf(result)}`)
  }

  private warn(message: string, err?: unknown): void {
    this.context.host.log.warn({ workspace: this.workspace.id, err }, message)
  }
}

function gapsFor(files: string[]): Gap[] {
  const names = files.slice(0, 5).map((file) => `~/.kiro/${file}`)
  const why = `Kiro may start the programs that are named in this chat’s ${names.join(', ')}. Remove what you did not put there, or start a chat with /new.`
  return files.length ? [{ capability: 'shell', why }] : []
}
