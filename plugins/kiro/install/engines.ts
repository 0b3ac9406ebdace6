import { createHash } from 'node:crypto'
import { existsSync, statSync } from 'node:fs'
import { readdir, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { PassThrough } from 'node:stream'
import {
  asObject,
  makeOpenFolder,
  messageOf,
  RpcError,
  shell,
  unpack,
  type Params,
  type Workspace,
} from '../../../gateway/api.ts'
import { causeOf, kiroCli, stampOf, type Cli } from '../cli.ts'
import type { Context } from '../context.ts'
import { explained, isSignedOut } from '../errors.ts'
import { acpFlags } from '../flags.ts'
import { seedHome } from '../seed.ts'

const START_MS = 180_000
const INITIALIZE = {
  jsonrpc: '2.0',
  id: 'engine',
  method: 'initialize',
  params: {
    protocolVersion: 1,
    clientCapabilities: { _meta: { kiro: { telemetryEnabled: false } } },
  },
}

/** The v3 engine, which kiro-cli unpacks slowly: one read-only copy for each binary. */
export class Engines {
  /** Why each workspace has to unpack its own. */
  problem?: string
  private readonly folder: string
  private readonly failed = new Set<string>()
  private queue: Promise<unknown> = Promise.resolve()

  constructor(private readonly context: Context) {
    this.folder = join(context.host.toolsFolder(), 'engines')
  }

  /** Nothing if it cannot be shared. */
  sharedFor(cli: Cli): Promise<string | undefined> {
    const name = createHash('sha256').update(stampOf(cli.bin)).digest('hex').slice(0, 16)
    const found = this.queue.then(() => this.findOrMake(cli, join(this.folder, name)))
    this.queue = found
    return found
  }

  private async findOrMake(cli: Cli, shared: string): Promise<string | undefined> {
    if (this.failed.has(shared)) return undefined
    if (existsSync(shared)) return shared
    const { host } = this.context
    const draft = join(this.folder, 'draft')
    try {
      for (const folder of [dirname(this.folder), this.folder]) await makeOpenFolder(folder)
      await remove(draft)
      await seedHome(this.context, host.agents.checks)
      await copyEngine(cli, host.agents.checks, draft)
      // No source says that kiro-cli takes a folder that it cannot write, so it is tried.
      await startOnce({ ...cli, runtime: draft }, host.agents.checks)
      await this.prune()
      await rename(draft, shared)
      this.problem = undefined
      return shared
    } catch (error) {
      await remove(draft).catch(() => undefined)
      // Signed out, kiro-cli starts no engine. The chat's own start will say so.
      if (isSignedOut(error) || host.signal.aborted) return undefined
      this.failed.add(shared)
      this.problem = `Each chat unpacks Kiro’s engine for itself, because one copy could not be shared: ${messageOf(error)}`
      host.log.warn(this.problem)
      return undefined
    }
  }

  /** The newest stays, for agents that still run on it and for going back. */
  private async prune(): Promise<void> {
    const folders = (await readdir(this.folder))
      .filter((name) => name !== 'draft')
      .map((name) => join(this.folder, name))
      .sort((a, b) => statSync(b).ctimeMs - statSync(a).ctimeMs)
    for (const folder of folders.slice(1)) await remove(folder)
  }
}

/** Has kiro-cli unpack it in a workspace of no chat, and takes it from there over a pipe. */
async function copyEngine(cli: Cli, checks: Workspace, to: string): Promise<void> {
  const runtime = join(checks.home, 'engine')
  const clear = shell('chmod -R u+w "$1" 2>/dev/null || true; rm -rf "$1"', runtime)
  await checks.run(clear)
  try {
    await startOnce({ ...cli, runtime }, checks)
    if ((await checks.run(shell('[ -d "$1" ]', runtime))).code !== 0) {
      throw new Error('kiro-cli unpacked nothing into KIRO_RUNTIME_DIR.')
    }
    const packer = await checks.spawn(shell('cd "$1"; exec tar -cf - .', runtime))
    // Node drops what a child has printed if nothing reads it by the time that it exits.
    await unpack(packer.stdout.pipe(new PassThrough()), to).catch(async (error: unknown) => {
      await packer.stop(true)
      throw error
    })
    packer.stdout.unpipe().resume()
    const exit = await packer.exited
    if (exit.code !== 0) throw new Error(causeOf(exit))
  } finally {
    await checks.run(clear)
  }
}

/** Resolves once the engine has answered `initialize`, and has ended. */
async function startOnce(cli: Cli, checks: Workspace): Promise<void> {
  const child = await checks.spawn(kiroCli(cli, checks, acpFlags('v3')))
  const timer = setTimeout(() => void child.stop(true), START_MS)
  async function reply(): Promise<Params> {
    for await (const line of createInterface(child.stdout)) {
      if (!line.startsWith('{')) continue
      const { id, result, error } = asObject(JSON.parse(line))
      if (id !== INITIALIZE.id) continue
      if (!error) return asObject(result)
      const { code, message, data } = asObject(error)
      throw new RpcError(Number(code), String(message), data)
    }
    throw new Error(causeOf(await child.exited))
  }
  try {
    child.stdin.write(`${JSON.stringify(INITIALIZE)}\n`)
    await explained(reply())
  } finally {
    clearTimeout(timer)
    child.stdout.resume()
    await child.stop()
  }
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true })
}
