import { fileURLToPath } from 'node:url'
import type { Launch } from './confine/confinement.ts'
import { startOnPipes, type Started } from './pipes.ts'

// The terminal is wide, so that no address is wrapped.
const HOLDER = `
  const { library, argv: [command, ...args], cwd, env } = JSON.parse(process.env.LAUNCH)
  const terminal = require(library).spawn(command, args, { cwd, env, cols: 500, rows: 50 })
  terminal.onData((text) => process.stdout.write(text))
  process.stdin.on('data', (bytes) => terminal.write(bytes))
  terminal.onExit(({ exitCode, signal }) => {
    process.stdout.write('', () => process.exit(signal ? 128 + signal : exitCode))
  })`

/**
 * Starts a process on a terminal, which a small process of its own holds. node-pty does not mark a
 * terminal close-on-exec, so one that the gateway held would pass to every workspace's programs.
 */
export function startOnTerminal({ argv, cwd }: Launch, env: NodeJS.ProcessEnv): Started {
  const library = fileURLToPath(import.meta.resolve('node-pty'))
  // The holder has the gateway's rights, so it takes neither the workspace's folder nor its HOME.
  const LAUNCH = JSON.stringify({ library, argv, cwd, env })
  return startOnPipes({ argv: [process.execPath, '-e', HOLDER], cwd: '/' }, { LAUNCH })
}
