import { asObject, asText, type Dialect } from '../../gateway/api.ts'
import type { Access, Driver } from './contract.ts'
import { askPermission, withInput } from './gemini-calls.ts'
import { writeRules } from './gemini-home.ts'
import { machineGaps } from './gaps.ts'

export function gemini({ key, url, model }: Access): Driver {
  return {
    async prepare(workspace) {
      const rules = ['--approval-mode', 'default', '--admin-policy', await writeRules(workspace)]
      return {
        args: ['--acp', ...rules, ...(model ? ['--model', model] : [])],
        env: {
          GEMINI_API_KEY: key,
          GOOGLE_GEMINI_BASE_URL: url,
          GEMINI_CLI_HOME: workspace.home,
          // Saves a parent process of 180 MiB.
          GEMINI_CLI_NO_RELAUNCH: 'true',
        },
      }
    },
    modes: ['default', 'plan'],
    refuses: /^\s*([/$]\s*extensions)\b/i,
    gaps: () =>
      machineGaps('{/etc/gemini-cli,/Library/Application Support/GeminiCli}/policies/*.toml'),
    dialect: () => dialect,
  }
}

const dialect: Dialect = {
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
