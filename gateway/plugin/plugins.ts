import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Logger } from 'pino'
import { backoffMs } from '../deadline.ts'
import type { Channel } from '../delivery/contract.ts'
import { messageOf, Refusal } from '../errors.ts'
import type { Values } from '../settings/read.ts'
import type { Settings } from '../settings/settings.ts'
import { Database } from '../store/database.ts'
import type { StateFolder } from '../store/state-folder.ts'
import type { Host, Items, Plugin } from './contract.ts'
import type { Registry } from './registry.ts'
import { services, type ServiceParts } from './services.ts'

/** A plugin that has run this long since its last failure starts again without delay. */
const HEALTHY_MS = 60_000

export type Registries = { [Point in keyof Items]: Registry<Items[Point]> }

export interface PluginParts extends ServiceParts {
  registries: Registries
  settings: Settings
  state: StateFolder
  confinement: string
  log: Logger
}

interface Run {
  values: Values
  stop: AbortController
  startedAt: number
  failures: number
  retry?: NodeJS.Timeout
  problem?: string
}

/** Starts each plugin, and starts it again when it fails or its settings change. */
export class Plugins {
  private readonly runs = new Map<Plugin, Run>()
  /** Channels listen only once the gateway has recovered from its last run. */
  private readonly listening = Promise.withResolvers<void>()
  private stopped = false

  constructor(
    private readonly plugins: Plugin[],
    private readonly parts: PluginParts,
  ) {}

  async start(): Promise<void> {
    for (const plugin of this.plugins) await this.run(plugin, 0)
    this.parts.settings.on('change', () => {
      for (const [plugin, { values }] of this.runs) {
        if (!isDeepStrictEqual(values, this.parts.settings.of(plugin.name)))
          void this.run(plugin, 0)
      }
    })
  }

  listen(): void {
    this.listening.resolve()
  }

  stop(): void {
    this.stopped = true
    for (const run of this.runs.values()) halt(run)
  }

  problems(): string[] {
    const ofPlugins = [...this.runs].flatMap(([{ name }, { problem }]) =>
      problem ? [`${name}: ${problem}`] : [],
    )
    return [this.parts.settings.problem ?? [], ofPlugins].flat()
  }

  private async run(plugin: Plugin, failures: number): Promise<void> {
    const earlier = this.runs.get(plugin)
    if (earlier) halt(earlier)
    if (this.stopped) return
    const values = this.parts.settings.of(plugin.name)
    const run: Run = { values, failures, stop: new AbortController(), startedAt: Date.now() }
    this.runs.set(plugin, run)
    try {
      await plugin.setup(this.hostFor(plugin, run), values)
    } catch (error) {
      this.fail(plugin, run, error)
    }
  }

  /** A `Refusal` means that only other settings can help, so the plugin waits for those. */
  private fail(plugin: Plugin, run: Run, error: unknown): void {
    if (run.stop.signal.aborted) return
    halt(run)
    run.problem = messageOf(error)
    // The message only: an error's other fields can hold the plugin's secrets.
    this.parts.log.error(
      { plugin: plugin.name },
      `The plugin ${plugin.name} failed: ${run.problem}`,
    )
    if (error instanceof Refusal) return
    const failures = Date.now() - run.startedAt > HEALTHY_MS ? 1 : run.failures + 1
    run.retry = setTimeout(() => void this.run(plugin, failures), backoffMs(failures))
  }

  private hostFor(plugin: Plugin, run: Run): Host {
    const { registries, agents, inbox, state, confinement } = this.parts
    const { signal } = run.stop
    const log = this.parts.log.child({ plugin: plugin.name })
    const listen = async (channel: Channel): Promise<void> => {
      await this.listening.promise
      if (signal.aborted) return
      await channel.listen(async (event) => {
        signal.throwIfAborted()
        return inbox.receive(channel.name, event)
      })
      throw new Error(`its channel ${channel.name} stopped listening`)
    }

    return {
      ...services(this.parts, signal),
      log,
      signal,
      add: (point, item) => {
        signal.throwIfAborted()
        signal.addEventListener('abort', registries[point].add(item))
        if ('listen' in item) listen(item).catch((error: unknown) => this.fail(plugin, run, error))
      },
      items: (point) => registries[point].all(),
      report(problem) {
        if (problem && problem !== run.problem) log.warn(problem)
        if (!signal.aborted) run.problem = problem
      },
      database(migrations) {
        const db = new Database(join(state.data, `plugin-${plugin.name}.db`), migrations)
        signal.addEventListener('abort', () => db.close())
        return db
      },
      status: async () => ({
        agent: agents.find(agents.defaultName)?.label ?? agents.defaultName,
        confinement,
        problems: [(await agents.problem()) ?? [], this.problems()].flat(),
      }),
    }
  }
}

function halt(run: Run): void {
  clearTimeout(run.retry)
  run.stop.abort()
}
