import {
  AgentError,
  asObject,
  asObjects,
  asText,
  findProgram,
  type Agent,
  type Dialect,
} from '../../gateway/api.ts'
import { askPermission, withInput } from './gemini-calls.ts'
import { CONFIG, seedHome, systemGaps } from './gemini-home.ts'

/** Its other modes are made for editing or running without asking. */
const ASKING_MODES: unknown[] = ['default', 'plan']

export function gemini({ apiKey, url, model }: Record<string, string | undefined>): Agent {
  function ready(): string {
    const command = findProgram('gemini')
    if (!command)
      throw new AgentError('missing', 'Gemini CLI is not installed: `gemini` is not on PATH.')
    if (!apiKey) throw new AgentError('signed_out', 'Gemini CLI needs a key. Set GEMINI_API_KEY.')
    return command
  }

  return {
    name: 'gemini',
    label: 'Gemini CLI',
    check: async () => ready(),
    async program(workspace) {
      const command = ready()
      const rules = await seedHome(workspace)
      return {
        command,
        args: [
          '--acp',
          '--approval-mode',
          'default',
          '--admin-policy',
          rules,
          ...(model ? ['--model', model] : []),
        ],
        env: {
          GEMINI_API_KEY: apiKey,
          GOOGLE_GEMINI_BASE_URL: url,
          GEMINI_CLI_HOME: workspace.home,
          // Saves a parent process of 180 MiB.
          GEMINI_CLI_NO_RELAUNCH: 'true',
        },
      }
    },
    config: CONFIG,
    dialect() {
      const gaps = systemGaps()
      return { ...dialect, gaps: () => gaps }
    },
  }
}

const dialect: Dialect = {
  async call(_, params, plain) {
    if (
      asObjects(params.prompt).some(({ text }) => /^\s*[/$]\s*extensions\b/i.test(String(text)))
    ) {
      throw new AgentError(
        'failed',
        'Gemini CLI’s /extensions runs code unasked, so it is refused.',
      )
    }
    const result = await plain(params)
    if (!result.modes) return result
    const modes = asObject(result.modes)
    const availableModes = asObjects(modes.availableModes).filter(({ id }) =>
      ASKING_MODES.includes(id),
    )
    return { ...result, modes: { ...modes, availableModes } }
  },
  translate(_, params, plain) {
    const update = asObject(params.update)
    if (update.sessionUpdate === 'tool_call') return plain({ ...params, update: withInput(update) })
    // It announces a change of mode as if it had said it.
    return /^\[MODE_UPDATE\] \w+$/.test(asText(asObject(update.content).text) ?? '')
      ? []
      : plain(params)
  },
  ask: (_, params, plain) => askPermission(params, plain),
}
