import { join } from 'node:path'
import { newSecret, type Params } from '../../gateway/api.ts'
import { findAbove } from './above.ts'
import type { Access, Driver } from './contract.ts'
import { everyGap } from './gaps.ts'
import { opencodeDialect } from './opencode-calls.ts'
import { FOLDER, FOLDERS, projectSettings, writePlugin } from './opencode-home.ts'

const SETTINGS = {
  share: 'disabled',
  // These start the project's programs after an edit, unasked.
  formatter: false,
  lsp: false,
  // Postern keeps checkpoints of its own.
  snapshot: false,
}

/** `config` is where it finds plugins, in each folder up to the top of the repository. */
export function opencode(access: Access, config: string[]): Driver {
  let above: string | undefined
  return {
    async prepare(workspace) {
      const { home, folder } = workspace
      await writePlugin(workspace)
      above = await findAbove(workspace, config, '.git')
      const instructions = [join(folder, 'AGENTS.md')]
      const folders = Object.entries(FOLDERS).map(
        ([name, path]) => [name, join(home, FOLDER, path)] as const,
      )
      return {
        args: ['acp'],
        env: {
          ...Object.fromEntries(folders),
          OPENCODE_API_KEY: access.key,
          // It also listens on a port, through which any other workspace could answer its questions.
          OPENCODE_SERVER_PASSWORD: newSecret(),
          // It would install packages into a project's .opencode, so it is handed what it needs.
          OPENCODE_DISABLE_PROJECT_CONFIG: '1',
          OPENCODE_CONFIG: await projectSettings(workspace),
          OPENCODE_CONFIG_CONTENT: JSON.stringify({
            ...SETTINGS,
            ...modelOf(access),
            instructions,
          }),
          // A skill is also a command, whose text can run programs.
          OPENCODE_DISABLE_EXTERNAL_SKILLS: '1',
          OPENCODE_DISABLE_AUTOUPDATE: '1',
          OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
          OPENCODE_DISABLE_MODELS_FETCH: '1',
        },
      }
    },
    modes: ['ask', 'plan'],
    // In a command's arguments, it runs !`this` and reads @that.
    refuses: /^\s*(\/[\w-]+)\s.*(?:!`|@)/s,
    gaps: () =>
      above
        ? everyGap(
            `OpenCode starts the plugins of ${above} unasked. Move that, or make the project a git repository of its own.`,
          )
        : [],
    dialect: opencodeDialect,
  }
}

/** OpenCode's own service, or any that works as OpenAI's does. */
function modelOf({ url, model }: Access): Params {
  if (!url || !model) return { model }
  const own = {
    npm: '@ai-sdk/openai-compatible',
    env: ['OPENCODE_API_KEY'],
    options: { baseURL: url },
    models: { [model]: {} },
  }
  return { model: `own/${model}`, enabled_providers: ['own'], provider: { own } }
}
