// Boots the image with buildah, the way that sbx would by kit.yaml. It shares this machine's network.
import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { onTestFailed, onTestFinished } from 'vitest'
import { listProcesses, withDescendants } from '../../gateway/workspace/processes.ts'
import { Client } from '../support/client.ts'
import { capability } from '../support/kit.ts'

const IMAGE = 'localhost/postern-test'
const { install, startup } = capability('lifecycle@1')

export const STATE = capability('volume@1').path

function buildah(...args) {
  return execFileSync('buildah', args, { encoding: 'utf8' }).trim()
}

function commandOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ')
  } catch {
    return ''
  }
}

export function imageConfig() {
  return JSON.parse(buildah('inspect', '--type', 'image', IMAGE)).Docker.config
}

export class Sandbox extends Client {
  /** `mounts` maps paths inside to folders here. `env` is what the sandbox's terminal would have. */
  constructor(mounts, env) {
    super(`http://127.0.0.1:${env.POSTERN_PORT}`)
    // Never the image's 0.0.0.0 here, where there is no sandbox around it.
    this.env = { POSTERN_HOST: '127.0.0.1', ...env }
    this.mounts = Object.entries(mounts).flatMap(([inside, folder]) => [
      '-v',
      [folder, inside].join(':'),
    ])
    this.container = buildah('from', '--pull-never', IMAGE)
    onTestFinished(() => this.remove())
    onTestFailed(() => console.error(`The gateway's log:\n${this.log}`))
  }

  /** Runs the hooks. Each sees only the variables that it names. */
  async boot() {
    for (const { command, user, env: names, background } of [...install, ...startup]) {
      const env = names.flatMap((name) => (name in this.env ? [`${name}=${this.env[name]}`] : []))
      const argv = ['env', '-i', 'PATH=/usr/bin:/bin', 'HOME=/root', ...env, ...command]
      if (background) this.keep(spawn('buildah', this.runArgs(user, argv), { stdio: 'ignore' }))
      else buildah(...this.runArgs(user, argv))
    }
  }

  /** As `docker run --user 0` does. */
  runPlainly(argv = imageConfig().Entrypoint) {
    this.keep(spawn('buildah', this.runArgs('0', this.withEnv(argv)), { stdio: 'ignore' }))
  }

  /** What a terminal that attaches is shown. */
  attach() {
    return this.exec(imageConfig().Entrypoint)
  }

  /** As `sbx exec` does: a script or an argv, by default as the operator. */
  async exec(command, user = 'agent') {
    const argv = this.withEnv(Array.isArray(command) ? command : ['bash', '-c', command])
    const running = promisify(execFile)('buildah', this.runArgs(user, argv))
    running.child.stdin.end()
    const { stdout, stderr, code = 0 } = await running.catch((error) => error)
    return { output: stdout + stderr, code }
  }

  /** Gets a token as the operator would. */
  async signIn() {
    this.token = (await this.exec('postern token')).output.trim()
  }

  /** The pid of the process under the hook whose command line matches. */
  find(pattern) {
    return withDescendants(listProcesses(), [this.hook.pid]).find(({ pid }) =>
      pattern.test(commandOf(pid)),
    )?.pid
  }

  /** Stops it as a shutdown would: the init is told, and passes that on. */
  async stop() {
    if (!this.hook || this.hook.exitCode !== null) return
    process.kill(this.find(/^\/usr\/bin\/tini/) ?? this.hook.pid, 'SIGTERM')
    await this.ended
  }

  /** As `sbx rm` does: all goes but what is mounted. */
  async remove() {
    if (!this.container) return
    await this.stop()
    this.log = (await this.exec('cat /var/log/postern.log')).output
    buildah('rm', this.container)
    this.container = undefined
  }

  keep(hook) {
    this.hook = hook
    this.ended = once(hook, 'exit')
  }

  withEnv(argv) {
    return ['env', ...Object.entries(this.env).map((pair) => pair.join('=')), ...argv]
  }

  runArgs(user, argv) {
    return ['run', '--user', user, ...this.mounts, this.container, '--', ...argv]
  }
}
