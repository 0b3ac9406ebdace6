import { createReadStream } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { AgentError, findProgram, makeOpenFolder, messageOf, unpack } from '../../../gateway/api.ts'
import { versionOf } from '../cli.ts'
import { announceChange, type Context } from '../context.ts'
import { locate, type Binary } from './locate.ts'
import type { Release } from './manifest.ts'
import { Shelf, type Copy } from './shelf.ts'

/** A download that always fails late must not use up someone's data. */
const LONGEST_RETRY_MS = 30 * 60_000

/** Finds kiro-cli, and downloads it when there is none or an owner asks. */
export class Installer {
  readonly shelf: Shelf
  /** Set while a download runs. */
  work?: { summary: string; progress?: number }
  /** Why the last download failed. */
  failure?: string
  /** What the last update found. */
  note?: string
  private ready?: Promise<unknown>
  private running = new AbortController()
  private retry?: NodeJS.Timeout
  private failures = 0

  constructor(private readonly context: Context) {
    this.shelf = new Shelf(context.host.toolsFolder())
  }

  /** Nothing is written or fetched before this, which is for a gateway that serves. */
  open(): void {
    this.ready ??= this.shelf.prune().catch(() => undefined)
    if (this.isDefault) this.ensure()
  }

  stop(): void {
    clearTimeout(this.retry)
    this.retry = undefined
    this.running.abort()
  }

  find(): Binary | undefined {
    return locate(this.context.settings.bin, this.shelf)
  }

  /** The binary, or an `AgentError` that says how its download stands. */
  require(): Binary {
    const binary = this.find()
    if (binary) return binary
    if (this.isDefault && !this.retry) this.ensure()
    if (this.failure) {
      const text = `Kiro could not be downloaded, and Postern keeps trying. ${this.failure}`
      throw new AgentError('missing', text, 'The agent could not be downloaded.')
    }
    if (this.work) {
      const text = 'Kiro is being downloaded. The set-up page shows how far that is.'
      throw new AgentError('missing', text, 'The agent is being downloaded.')
    }
    const cure = 'Postern downloads it while it serves: see the set-up page.'
    throw new AgentError('missing', `Kiro is not installed. ${cure}`)
  }

  /** Downloads Kiro if there is none, and keeps trying. */
  ensure(): void {
    if (!this.context.settings.bin && !this.find()) this.update()
  }

  /** Installs the latest release, in the background. */
  update(): void {
    if (this.work || !this.ready) return
    clearTimeout(this.retry)
    this.retry = this.note = undefined
    this.work = { summary: 'Looking for Kiro’s latest release.' }
    this.running = new AbortController()
    void this.attempt(this.running.signal)
  }

  async goBack(): Promise<void> {
    const [, previous] = this.shelf.copies()
    if (previous) await this.switchTo(previous)
    this.failure = this.note = undefined
  }

  private get isDefault(): boolean {
    return this.context.host.agents.defaultName() === 'kiro'
  }

  private async attempt(signal: AbortSignal): Promise<void> {
    await this.ready
    const failure = await this.install(signal).then(() => undefined, explain)
    await this.shelf.prune().catch(() => undefined)
    this.work = undefined
    this.failure = signal.aborted ? undefined : failure
    this.failures = this.failure ? this.failures + 1 : 0
    const { host } = this.context
    if (host.signal.aborted || !failure) return
    if (this.failure) host.log.warn(`Kiro could not be downloaded. ${failure}`)
    const pause = Math.min(500 * 2 ** this.failures, LONGEST_RETRY_MS)
    this.retry = setTimeout(() => {
      this.retry = undefined
      this.ensure()
    }, pause).unref()
  }

  private async install(signal: AbortSignal): Promise<void> {
    const { latestRelease } = await import('./download.ts')
    const release = await latestRelease(this.context, signal)
    const copy = this.shelf.placeFor(release)
    const position = this.shelf.copies().findIndex(({ name }) => name === copy.name)
    if (position === -1) await this.fetch(release, copy, signal)
    signal.throwIfAborted()
    if (position === 0) this.note = `${release.version} is the latest release.`
    else await this.switchTo(copy)
  }

  private async fetch(release: Release, copy: Copy, signal: AbortSignal): Promise<void> {
    const work = (this.work = { summary: `Downloading Kiro ${release.version}.`, progress: 0 })
    for (const folder of [dirname(this.shelf.folder), this.shelf.folder])
      await makeOpenFolder(folder)
    this.context.host.log.info(work.summary)
    const [archive, draft] = [`${copy.folder}.tar.gz`, `${copy.folder}.draft`]
    const { downloadRelease } = await import('./download.ts')
    await downloadRelease(
      this.context,
      release,
      archive,
      signal,
      (share) => (work.progress = share),
    )
    work.summary = `Unpacking Kiro ${release.version}.`
    await unpack(createReadStream(archive), draft)
    const bin = copy.bin.replace(copy.folder, () => draft)
    if (!findProgram(bin)) throw new Error('The archive holds no kirocli/bin/kiro-cli.')
    await versionOf(bin, this.context.host.agents.checks)
    await rm(copy.folder, { recursive: true, force: true })
    await rename(draft, copy.folder)
  }

  private async switchTo(copy: Copy): Promise<void> {
    await this.shelf.use(copy)
    this.context.host.log.info(`Kiro ${copy.version} is installed`)
    announceChange(this.context)
  }
}

function explain(error: unknown): string {
  const { code = '' } = Object(error) as { code?: string }
  if (/ENOSPC|EDQUOT/.test(code)) return 'The state folder’s disk is full. Free some space.'
  return messageOf(error)
}
