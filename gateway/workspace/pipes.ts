import { spawn } from 'node:child_process'
import { settlesWithin } from '../deadline.ts'
import type { Launch } from './confine/confinement.ts'
import type { Child, Exit } from './contract.ts'

const STDERR_CHARS = 4000

export interface Started extends Omit<Child, 'stop'> {
  /** None if it could not be started. */
  pid?: number
  /** Resolves as soon as the pid may be someone else's. */
  gone: Promise<unknown>
}

/** Starts a process in a session of its own: it cannot reach our terminal, nor a Ctrl-C there it. */
export function startOnPipes({ argv, cwd }: Launch, env: NodeJS.ProcessEnv): Started {
  const [command = '', ...args] = argv
  const child = spawn(command, args, { cwd, env, detached: true })
  let stderr = ''
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-STDERR_CHARS)
  })
  const stderrClosed = new Promise((resolve) => child.stderr.once('close', resolve))
  // Writing to a child that has gone fails, and its exit says why.
  child.stdin.on('error', () => undefined)
  const gone = new Promise<Exit>((resolve) => {
    child.on('error', (error) => resolve({ code: 127, signal: null, stderr: error.message }))
    child.on('exit', (code, signal) => resolve({ code, signal, stderr: '' }))
  })
  const exited = gone.then(async (exit) => {
    // The reason for an early exit may follow it, but a grandchild can hold the pipe for ever.
    await settlesWithin(stderrClosed, 200)
    return { ...exit, stderr: exit.stderr || stderr }
  })
  return { pid: child.pid, stdin: child.stdin, stdout: child.stdout, gone, exited }
}
