// Gives Kiro the language servers that an owner has turned on.
import { existsSync, readFileSync } from 'node:fs'
import { chmod, rename, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { makeOpenFolder, newId, shell } from '../../gateway/api.ts'
import type { Host, LanguageServer, Params, Workspace } from '../../gateway/api.ts'
import { causeOf } from './cli.ts'
import type { Feature } from './feature.ts'

const [LIST, IGNORE] = ['.kiro/settings/lsp.json', '.kiro/settings/.gitignore']
/** It hides itself too, from git and from checkpoints. */
const IGNORED = '# Postern links lsp.json to its own list.\n/lsp.json\n/.gitignore\n'

// Kiro reads the list from the project alone. A project's own files there are left as they are.
const LINK = `
  [ ! -L .kiro ] && [ ! -L .kiro/settings ] || exit 0
  if [ "$(readlink ${LIST})" = "$1" ]; then rm ${LIST}; fi
  if printf %s "$2" | cmp -s - ${IGNORE}; then rm ${IGNORE}; fi
  [ "$3" = true ] || exit 0
  for path in ${LIST} ${IGNORE}; do
    [ ! -e $path ] && [ ! -L $path ] || exit 0
    [ -z "$(git -c core.fsmonitor=false ls-files -- $path 2>/dev/null)" ] || exit 0
  done
  mkdir -p .kiro/settings
  printf %s "$2" >${IGNORE}
  ln -s "$1" ${LIST}`

export class CodeIntelligence implements Feature {
  private isOn = false

  constructor(private readonly host: Host) {}

  async prepare(workspace: Workspace): Promise<void> {
    const lists = this.host.items('toolbox').map((toolbox) => toolbox.languageServers())
    const servers = (await Promise.all(lists)).flat()
    this.isOn = servers.length > 0
    // Nothing is ever put in the user's own folder.
    if (workspace.direct || !(this.isOn || existsSync(this.file))) return
    if (this.isOn) await this.write(listOf(servers))
    const linked = await workspace.run(shell(LINK, this.file, IGNORED, String(this.isOn)))
    if (linked.code !== 0) throw new Error(`${LIST} cannot be linked: ${causeOf(linked)}`)
  }

  settings(): Params {
    return this.isOn ? { codeIntelligence: { enabled: true } } : {}
  }

  /** By content, so whatever an agent puts in the link's place still gets a card. */
  readonly isOwnConfig = (path: string, text: string): boolean =>
    path === IGNORE ? text === IGNORED : path === LIST && text === this.read()

  /** One for all workspaces, none of which can write it. */
  private get file(): string {
    return join(this.host.toolsFolder(), 'lsp.json')
  }

  private read(): string | undefined {
    return existsSync(this.file) ? readFileSync(this.file, 'utf8') : undefined
  }

  private async write(text: string): Promise<void> {
    if (text === this.read()) return
    const draft = `${this.file}.${newId()}`
    await makeOpenFolder(dirname(draft))
    await writeFile(draft, text)
    await chmod(draft, 0o644)
    await rename(draft, this.file)
  }
}

function listOf(servers: LanguageServer[]): string {
  const languages = servers.map(({ language, command, args, extensions, markers, options }) => {
    const server = {
      name: command,
      command,
      args,
      file_extensions: extensions,
      project_patterns: markers,
      exclude_patterns: ['**/node_modules/**', '**/target/**', '**/.venv/**'],
      initialization_options: options ?? {},
    }
    return [language, server] as const
  })
  return `${JSON.stringify({ languages: Object.fromEntries(languages) }, null, 2)}\n`
}
