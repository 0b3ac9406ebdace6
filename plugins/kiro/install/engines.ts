import { existsSync, statSync } from 'node:fs'
import { readdir, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { digest, makeOpenFolder, messageOf } from '../../../gateway/api.ts'
import { stampOf, type Cli } from '../cli.ts'
import type { Context } from '../context.ts'
import { isSignedOut } from '../errors.ts'
import { seedHome } from '../seed.ts'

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
    const name = digest(stampOf(cli.bin)).slice(0, 16)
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
      const { copyEngine, startOnce } = await import('./engine-copy.ts')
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

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true })
}
