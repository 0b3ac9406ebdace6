import {
  AgentError,
  asObject,
  asObjects,
  asText,
  findProgram,
  shell,
  type Agent,
  type Dialect,
  type Params,
} from '../../gateway/api.ts'

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false },
}
const WRITE_SETTINGS = 'mkdir -p "$1/.gemini"; cat >"$1/.gemini/settings.json"'

/** In its other modes it edits or runs without asking. */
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
      // At each start, so that nothing an earlier turn wrote there can switch the asking off.
      const input = JSON.stringify(SETTINGS)
      const { code, stderr } = await workspace.run(shell(WRITE_SETTINGS, workspace.home), { input })
      if (code !== 0) throw new AgentError('failed', `Gemini CLI could not be set up: ${stderr}`)
      return {
        command,
        args: ['--acp', '--approval-mode', 'default', ...(model ? ['--model', model] : [])],
        env: {
          GEMINI_API_KEY: apiKey,
          GOOGLE_GEMINI_BASE_URL: url,
          GEMINI_CLI_HOME: workspace.home,
          // Saves a parent process of 180 MiB.
          GEMINI_CLI_NO_RELAUNCH: 'true',
        },
      }
    },
    dialect: () => dialect,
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
    if (update.sessionUpdate === 'tool_call')
      return plain({ ...params, update: withCommand(update) })
    // It announces a change of mode as if it had said it.
    return /^\[MODE_UPDATE\] \w+$/.test(asText(asObject(update.content).text) ?? '')
      ? []
      : plain(params)
  },
  ask: (_, params, plain) => plain({ ...params, toolCall: withCommand(asObject(params.toolCall)) }),
}

/** A shell call has no input: its title is the command, and its content says where it runs. */
function withCommand(call: Params): Params {
  if (call.kind !== 'execute' || call.rawInput) return call
  const details = asObjects(call.content).map((block) => asText(asObject(block.content).text) ?? '')
  const directory = /^\[in (.*?)\](?: |$)/s.exec(details.join(''))?.[1]
  return {
    ...call,
    content: undefined,
    rawInput: { command: call.title, directory: directory ?? null },
  }
}
