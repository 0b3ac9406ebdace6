import { isDeepStrictEqual } from 'node:util'
import type { Logger } from 'pino'
import { backoffMs, settlesWithin } from '../deadline.ts'
import type { Channel } from '../delivery/contract.ts'
import { messageOf, Refusal } from '../errors.ts'
import type { RuleFile } from '../guard/rule-file.ts'
import type { Values } from '../settings/read.ts'
import { atFault, followed, isThrownIn, type OnFault } from './blame.ts'
import type { Host, Plugin } from './contract.ts'
import { hostFor, type HostParts, type Life } from './host.ts'
import { PLUGIN_START_MS, type OwnPlugin } from './load.ts'
import type { Registries } from './points.ts'

/** A plugin that has run this long since its last failure starts again without delay. */
const HEALTHY_MS = 60_000

export interface PluginParts extends HostParts {
  plugins: OwnPlugin[]
  registries: Registries
  ruleFile: RuleFile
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
  /** Resolves once the plugins whose settings have changed are set up again. */
  settled: Promise<unknown> = Promise.resolve()
  /** Channels listen only once the gateway has recovered from its last run. */
  private readonly serving = Promise.withResolvers<void>()
  private stopped = false

  constructor(private readonly parts: PluginParts) {}

  async start(): Promise<void> {
    const { plugins, settings } = this.parts
    if (plugins.some(({ source }) => source))
      process.setUncaughtExceptionCaptureCallback((error) => this.blame(error))
    for (const plugin of plugins) await this.run(plugin, 0)
    settings.on('change', () => {
      const changed = plugins.filter(
        (plugin) => !isDeepStrictEqual(this.runs.get(plugin)?.values, settings.of(plugin.name)),
      )
      this.settled = Promise.all([this.settled, ...changed.map((plugin) => this.run(plugin, 0))])
    })
  }

  serve(): void {
    this.serving.resolve()
  }

  stop(): void {
    this.stopped = true
    for (const run of this.runs.values()) halt(run)
  }

  problems(): string[] {
    const ofPlugins = [...this.runs].flatMap(([{ name }, { problem }]) =>
      problem ? [`${name}: ${problem}`] : [],
    )
    return [
      this.parts.settings.problem ?? [],
      this.parts.ruleFile.problem ?? [],
      ofPlugins,
      this.parts.outbox.courier.problems(),
    ].flat()
  }

  private async run(plugin: OwnPlugin, failures: number): Promise<void> {
    const earlier = this.runs.get(plugin)
    if (earlier) halt(earlier)
    if (this.stopped) return
    const values = this.parts.settings.of(plugin.name)
    const run: Run = { values, failures, stop: new AbortController(), startedAt: Date.now() }
    this.runs.set(plugin, run)
    const fail: OnFault = (error) => this.fail(plugin, run, error)
    // A bundled plugin's uncaught error is the gateway's own.
    const onFault = plugin.source ? fail : undefined
    const setUp = (): unknown => plugin.setup(this.hostFor(plugin, run, onFault), values)
    const settingUp = atFault.run(onFault, () => Promise.try(setUp)).catch(fail)
    if (await settlesWithin(settingUp, PLUGIN_START_MS)) return
    fail(new Error(`its setup did not end within ${PLUGIN_START_MS / 1000} s`))
  }

  /** What a user's plugin throws from a timer or a promise of its own ends that plugin alone. */
  private blame(error: unknown): void {
    const onFault = atFault.getStore()
    if (onFault) return onFault(error)
    const plugin = this.parts.plugins.find(({ source }) => source && isThrownIn(source, error))
    const run = plugin && this.runs.get(plugin)
    if (run) this.fail(plugin, run, error)
    else process.emit('uncaughtException', error as Error)
  }

  /** A `Refusal` means that only other settings can help, so the plugin waits for those. */
  private fail(plugin: Plugin, run: Run, error: unknown): void {
    if (run.stop.signal.aborted) {
      const text = `The plugin ${plugin.name} failed after it was stopped: ${messageOf(error)}`
      return this.parts.log.debug({ plugin: plugin.name }, text)
    }
    // One that waits for other settings keeps what it added, such as the step that asks for them.
    if (!(error instanceof Refusal)) halt(run)
    run.problem = this.parts.settings.secrets.mask(messageOf(error))
    // The message only: an error's other fields can hold the plugin's secrets.
    this.parts.log.error(
      { plugin: plugin.name },
      `The plugin ${plugin.name} failed: ${run.problem}`,
    )
    if (error instanceof Refusal) return
    const failures = Date.now() - run.startedAt > HEALTHY_MS ? 1 : run.failures + 1
    run.retry = setTimeout(() => void this.run(plugin, failures), backoffMs(failures))
  }

  private hostFor(plugin: Plugin, run: Run, onFault?: OnFault): Host {
    const { registries, inbox } = this.parts
    const { signal } = run.stop
    const log = this.parts.log.child({ plugin: plugin.name })
    const listen = async (channel: Channel): Promise<void> => {
      await this.serving.promise
      if (signal.aborted) return
      await channel.listen(async (event) => {
        signal.throwIfAborted()
        // The turn that this begins is the gateway's work.
        return atFault.run(undefined, () => inbox.receive(channel.name, event))
      })
      throw new Error(`its channel ${channel.name} stopped listening`)
    }

    const life: Life = {
      log,
      signal,
      serving: this.serving.promise,
      add: (point, given) => {
        signal.throwIfAborted()
        if (!Object.hasOwn(registries, point)) {
          const known = Object.keys(registries).join(', ')
          throw new Refusal(
            'invalid',
            `There is no extension point "${point}". There are: ${known}.`,
          )
        }
        const item = onFault ? followed(given, onFault) : given
        signal.addEventListener('abort', registries[point].add(item))
        if ('listen' in item) listen(item).catch((error: unknown) => this.fail(plugin, run, error))
      },
      items: (point) => registries[point].all(),
      problem: () => run.problem,
      report(problem) {
        if (problem && problem !== run.problem) log.warn(problem)
        if (!signal.aborted) run.problem = problem
      },
    }
    const health = (): Record<string, boolean> =>
      Object.fromEntries(this.runs.entries().map(([{ name }, { problem }]) => [name, !problem]))
    return hostFor(plugin.name, life, this.parts, () => this.problems(), health)
  }
}

function halt(run: Run): void {
  clearTimeout(run.retry)
  run.stop.abort()
}
