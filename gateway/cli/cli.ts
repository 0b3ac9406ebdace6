import { parseArgs } from 'node:util'
import manifest from '../../package.json' with { type: 'json' }
import { messageOf, Refusal } from '../errors.ts'
import type { Plugin } from '../plugin/contract.ts'
import { StateFolder } from '../store/state-folder.ts'
import { askGateway } from './control.ts'

const HELP = `Usage: postern [command] [options]

Commands:
  serve      Run the gateway in the foreground (the default)
  link       Print a one-time sign-in address for a browser

Options:
  --demo     Serve with the demo agent, which needs no account
  --help     Show this
  --version  Show the version

Settings come from config.json in POSTERN_HOME and from the environment: see docs/settings.md.`

/** The `postern` command. `bundled` is a function so that `postern link` need not load them. */
export async function runCli(args: string[], bundled: () => Promise<Plugin[]>): Promise<void> {
  try {
    const { values, positionals } = parse(args)
    const command = positionals.join(' ') || 'serve'
    if (values.help) return console.log(HELP)
    if (values.version) return console.log(manifest.version)
    if (command === 'link')
      return console.log(await askGateway(new StateFolder(process.env), 'link'))
    if (command !== 'serve') {
      throw new Refusal('invalid', `There is no command "${command}". See postern --help.`)
    }
    await serve(await bundled(), values.demo === true)
  } catch (error) {
    console.error(error instanceof Refusal ? `postern: ${error.message}` : error)
    // Whatever had started by then must not keep the process alive.
    process.exit(error instanceof Refusal ? 2 : 1)
  }
}

async function serve(plugins: Plugin[], demo: boolean): Promise<void> {
  const { startGateway } = await import('../main.ts')
  const env = demo ? { ...process.env, POSTERN_AGENT: 'demo' } : process.env
  const gateway = await startGateway(plugins, env)
  console.log(`Postern is serving at ${gateway.url}`)
  // A link is a key, so it is kept out of log files unless the demo was asked for.
  if (demo || process.stdout.isTTY) console.log(`Sign in once with ${gateway.link()}`)
  else console.log('For a sign-in link, run: postern link')

  let stopping: Promise<void> | undefined
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => void (stopping ??= gateway.stop().then(() => process.exit(0))))
  }
}

function parse(args: string[]): {
  values: Record<string, boolean | undefined>
  positionals: string[]
} {
  const flag = { type: 'boolean' } as const
  const options = { demo: flag, help: { ...flag, short: 'h' }, version: flag }
  try {
    return parseArgs({ args, options, allowPositionals: true })
  } catch (error) {
    throw new Refusal('invalid', `${messageOf(error).split('. ')[0]}. See postern --help.`)
  }
}
