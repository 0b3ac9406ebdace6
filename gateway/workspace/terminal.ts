import { createRequire } from 'node:module'
import { PassThrough, Writable } from 'node:stream'
import type * as Pty from 'node-pty'
import type { Launch } from './confine/confinement.ts'
import type { Exit } from './contract.ts'
import type { Started } from './pipes.ts'

/** Starts a process on a terminal of its own, which makes it the leader of a new session. */
export function startOnTerminal({ argv, cwd }: Launch, env: NodeJS.ProcessEnv): Started {
  // A native module, which most runs of the gateway never need.
  const pty = createRequire(import.meta.url)('node-pty') as typeof Pty
  const [command = '', ...args] = argv
  const given = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined))
  // Wide, so that no address is wrapped.
  const terminal = pty.spawn(command, args, { cwd, env: given, cols: 500, rows: 50 })
  const stdout = new PassThrough()
  const stdin = new Writable({
    write(chunk: Buffer, _, done) {
      terminal.write(chunk)
      done()
    },
  })
  terminal.onData((text) => stdout.write(text))
  const exited = new Promise<Exit>((resolve) =>
    terminal.onExit(({ exitCode, signal }) => {
      stdout.end()
      resolve({
        code: signal ? null : exitCode,
        signal: signal ? `signal ${signal}` : null,
        stderr: '',
      })
    }),
  )
  return { pid: terminal.pid, stdin, stdout, gone: exited, exited }
}
