import { parseArgs } from 'node:util'
import { closest } from 'fastest-levenshtein'
import manifest from '../../package.json' with { type: 'json' }
import { explain, messageOf, Refusal } from '../errors.ts'
import type { Plugin } from '../plugin/contract.ts'
import { commands } from './commands.ts'

const COLUMN = 36

const OPTIONS = {
  demo: { type: 'boolean' },
  report: { type: 'string' },
  trust: { type: 'string' },
  role: { type: 'string' },
  project: { type: 'string' },
  place: { type: 'string' },
  chat: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const

/** The `postern` command. */
export async function runCli(args: string[], bundled: () => Promise<Plugin[]>): Promise<void> {
  // A full disk can strike anywhere. Whatever was stored is safe, so ending is the right answer.
  process.on('uncaughtException', die)
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
    if (values.help) return console.log(help())
    if (values.version) return console.log(manifest.version)
    const [name = 'serve', argument, ...more] = positionals
    const command = Object.hasOwn(commands, name) ? commands[name] : undefined
    if (!command) {
      const nearest = closest(name, Object.keys(commands))
      throw new Refusal('invalid', `There is no command "${name}". Did you mean ${nearest}?`)
    }
    const { usage = '' } = command
    const strayOption = Object.keys(values).some((option) => !usage.includes(`--${option}`))
    if (
      (more.length && !usage.includes('…')) ||
      strayOption ||
      (argument && !/^\[?\w/.test(usage))
    ) {
      throw new Refusal('invalid', `Usage: postern ${name} ${usage}`.trim())
    }
    process.exitCode = (await command.run({ ...values, argument, more, bundled })) ?? 0
  } catch (error) {
    const misspelt = (error as NodeJS.ErrnoException).code?.startsWith('ERR_PARSE_ARGS')
    const cure = args[0] === 'policy' ? 'Put the call in quotes.' : 'See postern --help.'
    die(misspelt ? new Refusal('invalid', `${messageOf(error).split('. ')[0]}. ${cure}`) : error)
  }
}

function die(error: unknown): never {
  // Whoever reads our output, such as `head`, has had enough.
  if ((error as NodeJS.ErrnoException).code === 'EPIPE') process.exit(0)
  const refusal = explain(error)
  // The stack and no more: an error's other fields can hold secrets.
  console.error(
    `postern: ${refusal?.message ?? (error instanceof Error ? error.stack : String(error))}`,
  )
  process.exit(refusal ? 2 : 1)
}

function help(): string {
  const lines = Object.entries(commands).map(([name, { usage = '', summary }]) => {
    const call = `  ${name} ${usage}`
    return (call.length < COLUMN ? call.padEnd(COLUMN) : `${call}\n${' '.repeat(COLUMN)}`) + summary
  })
  return [
    'Usage: postern [command] [--help] [--version]',
    '',
    ...lines,
    '',
    '--demo serves with the demo agent, which needs no account.',
    'Settings come from config.json in POSTERN_HOME and from the environment: see docs/settings.md.',
  ].join('\n')
}
