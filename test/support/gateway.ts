// Runs the built gateway as its users do: a process of its own, spoken to over HTTP.
import { execFile, spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { onTestFailed, onTestFinished } from 'vitest'
import { Client } from './client.ts'
import { until } from './until.ts'

export const ROOT = join(import.meta.dirname, '../..')
export const LAUNCHER = join(ROOT, 'bin/postern.js')

/** A folder that is removed after the test, holding the given files. */
export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'postern-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  writeFiles(folder, files)
  return folder
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), content)
  }
}

/** Nothing is inherited but PATH, and HOME is a scratch folder, so no real account is touched. */
export class Gateway extends Client {
  output = ''
  launcher = [process.execPath, LAUNCHER]
  changes = new EventEmitter()

  constructor({ env = {}, config, userHome = scratch() } = {}) {
    super('', 'test-token')
    this.userHome = userHome
    this.state = env.POSTERN_HOME ?? join(userHome, '.postern')
    this.env = {
      PATH: process.env.PATH,
      HOME: userHome,
      POSTERN_PORT: '0',
      POSTERN_TOKEN: this.token,
      POSTERN_AGENT: 'demo',
      POSTERN_SPARE: 'false',
      POSTERN_TRUST: 'ask', // So that a test which wants a card gets one for any change.
      POSTERN_KIRO_DOWNLOAD_URL: 'http://127.0.0.1:1/', // A port that fetch refuses to dial.
      POSTERN_TOOLS_DOWNLOAD_URL: 'http://127.0.0.1:1/',
      ...env,
    }
    if (config) this.writeConfig(config)
    onTestFinished(() => this.stop())
    onTestFailed(() => console.error(`The gateway's output:\n${this.output}`))
  }

  /** Starts it, or starts it again on the same state and port. */
  async start(args = []) {
    const from = this.output.length
    const port = this.url ? { POSTERN_PORT: new URL(this.url).port } : {}
    const [command, ...before] = this.launcher
    const child = spawn(command, [...before, ...args], { env: { ...this.env, ...port } })
    this.process = child
    this.exited = once(child, 'close')
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.output += text
        this.changes.emit('change')
      })
    }
    const failed = this.exited.then(([code]) => {
      throw new Error(`The gateway exited with ${code}: ${this.output.slice(from)}`)
    })
    const [, url] = await Promise.race([this.logged(/serving at (\S+)\n/, from), failed])
    if (!this.env.POSTERN_PUBLIC_URL) this.url = url
    else this.url = `http://127.0.0.1:${this.env.POSTERN_PORT}`
    return this
  }

  /** Waits for output that matches, from a position in `output` on. */
  logged(pattern, from = 0) {
    return until(this.changes, () => pattern.exec(this.output.slice(from)), `output ${pattern}`)
  }

  async stop(signal = 'SIGTERM') {
    this.process?.kill(signal)
    await this.exited
  }

  async crashAndRestart() {
    await this.stop('SIGKILL')
    await this.start()
  }

  /** Replaces config.json in one step, as an editor does. */
  writeConfig(config) {
    const text = typeof config === 'string' ? config : JSON.stringify(config)
    writeFiles(this.state, { 'config.new': text })
    renameSync(join(this.state, 'config.new'), join(this.state, 'config.json'))
  }

  /** Runs the `postern` command beside this gateway. */
  async cli(...args) {
    const run = promisify(execFile)(process.execPath, [LAUNCHER, ...args], { env: this.env })
    const { stdout, stderr, code = 0 } = await run.catch((error) => error)
    return { stdout, stderr, code }
  }
}

export function startGateway(options) {
  return new Gateway(options).start()
}
