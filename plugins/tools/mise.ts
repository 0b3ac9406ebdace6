// How mise is run: in the installer's workspace, and on no config file at all.
import { realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  asObjects,
  asText,
  findOrFetch,
  findProgram,
  messageOf,
  Refusal,
  shell,
  type Host,
  type Program,
  type Workspace,
} from '../../gateway/api.ts'
import { miseBuild } from './builds.ts'
import { causeIn } from './failure.ts'
import type { Job } from './job.ts'
import { parseTool } from './names.ts'
import type { Settings } from './settings.ts'
import type { Match } from './shapes.ts'

const MATCHES = 20
const VERSIONS = 500
const ASKING_MS = 120_000
const QUIET = {
  CI: '1',
  NO_COLOR: '1',
  MISE_YES: '1',
  MISE_DISABLE_UPDATE_WARNING: '1',
  MISE_USE_VERSIONS_HOST_TRACK: 'false',
  NPM_CONFIG_UPDATE_NOTIFIER: 'false',
  NPM_CONFIG_AUDIT: 'false',
}

export class Mise {
  private known?: Match[]

  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
    private readonly installer: Workspace,
  ) {}

  /** The list is part of mise, so this asks nobody. */
  async search(typed: string): Promise<Match[]> {
    this.known ??= asObjects(JSON.parse(await this.ask(['registry', '--json']))).map((tool) => ({
      name: asText(tool.short) ?? '',
      description: asText(tool.description) ?? '',
    }))
    const words = typed.trim().toLowerCase()
    const ranks = [
      (name: string) => name === words,
      (name: string) => name.startsWith(words),
      (name: string) => name.includes(words),
      () => true,
    ]
    const rank = ({ name }: Match): number => ranks.findIndex((fits) => fits(name))
    const mentions = ({ name, description }: Match): boolean =>
      words.split(/\s+/).every((word) => `${name} ${description}`.toLowerCase().includes(word))
    return this.known
      .filter(mentions)
      .toSorted((one, other) => rank(one) - rank(other))
      .slice(0, MATCHES)
  }

  async versions(tool: string): Promise<string[]> {
    const listed = await this.ask(['ls-remote', parseTool(tool).name])
    return listed.split('\n').slice(-VERSIONS).toReversed()
  }

  /** What mise answers, which must be something. `folder` is that of an install. */
  async ask(args: string[], job?: Job, folder?: string): Promise<string> {
    const program = await this.program(args, job, folder)
    const signal = job?.signal ?? this.host.signal
    const result = await this.installer.run(program, { timeoutMs: ASKING_MS, signal })
    job?.throwIfEnded()
    if (result.code === 0 && result.stdout.trim()) return result.stdout.trim()
    job?.print(result.stderr)
    const silence = `mise found nothing for ${args.at(-1)}.`
    throw new Refusal('conflict', result.stderr.trim() ? causeIn(result.stderr) : silence)
  }

  async install(tool: string, job: Job, folder: string): Promise<void> {
    const child = await this.installer.spawn(await this.program(['install', tool], job, folder))
    const kill = (): void => void child.stop(true)
    if (job.signal.aborted) kill()
    job.signal.addEventListener('abort', kill)
    child.stdin.end()
    const drained = new Promise((resolve) => child.stdout.once('close', resolve))
    child.stdout.setEncoding('utf8').on('data', (text: string) => job.print(text))
    const { code } = await child.exited
    job.signal.removeEventListener('abort', kill)
    // With it goes whatever the tool's installer has left running.
    await child.stop(true)
    await Promise.race([drained, sleep(200)])
    job.throwIfEnded()
    if (code !== 0) throw new Error(causeIn(job.output))
  }

  private async program(args: string[], job?: Job, folder?: string): Promise<Program> {
    const mise = realpathSync(await this.locate(job))
    // Caches of an order go with it. Unconfined too, this is never the user's own home.
    const home = join(this.installer.home, job ? 'order' : 'questions')
    const data = folder ?? join(home, 'data')
    const merged = args[0] === 'install' ? ' 2>&1' : ''
    return {
      ...shell(`mkdir -p "$HOME"; cd; umask 022; exec "$@"${merged}`, mise, ...args),
      env: {
        ...QUIET,
        ...this.settings.env,
        HOME: home,
        MISE_NO_CONFIG: '1',
        MISE_CEILING_PATHS: this.installer.home,
        MISE_DATA_DIR: data,
        // What a tool goes on needing must lie in its own folder, such as the Python that uv fetches.
        XDG_DATA_HOME: join(data, 'share'),
        MISE_CARGO_HOME: join(data, 'cargo'),
        MISE_RUSTUP_HOME: join(data, 'rustup'),
      },
      readable: [mise, join(dirname(mise), '../lib')],
      // To install with go or npm, it needs those.
      withTools: true,
    }
  }

  private async locate(job?: Job): Promise<string> {
    const { mise, downloadUrl } = this.settings
    const named = mise && findProgram(mise)
    if (named) return named
    if (mise) throw new Refusal('unavailable', `tools.mise names ${mise}, which is no program.`)
    const place = { ...this.host, signal: job?.signal ?? this.host.signal }
    const tell = (share: number): void => job?.show(`Fetching mise: ${Math.round(share * 100)}%\n`)
    return findOrFetch(place, 'mise', miseBuild(downloadUrl), tell).catch((error: unknown) => {
      throw new Refusal('unavailable', `mise could not be fetched. ${messageOf(error)}`)
    })
  }
}
