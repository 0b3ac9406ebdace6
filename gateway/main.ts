// Starts the gateway's parts, and stops them, in order.
import { statSync } from 'node:fs'
import { destination, pino } from 'pino'
import { Agents } from './agent/agents.ts'
import { Spare } from './agent/spare.ts'
import { Inbox } from './chat/inbox.ts'
import { Journal } from './chat/journal.ts'
import { Removal } from './chat/removal.ts'
import { Runners } from './chat/runners.ts'
import { Search } from './chat/search.ts'
import { serveControl, type Orders } from './cli/control.ts'
import { settlesWithin } from './deadline.ts'
import { Delivery } from './delivery/delivery.ts'
import { Outbox } from './delivery/outbox.ts'
import { Reminders } from './delivery/reminders.ts'
import { Outgoing } from './files/outgoing.ts'
import { Decisions } from './guard/decisions.ts'
import { RuleFile } from './guard/rule-file.ts'
import { HttpServer } from './http/server.ts'
import { useProxySettings } from './outbound.ts'
import { park } from './parking.ts'
import type { Plugin } from './plugin/contract.ts'
import { loadPlugins } from './plugin/load.ts'
import { Plugins } from './plugin/plugins.ts'
import { readConfigFile } from './settings/read.ts'
import { readCore, Settings } from './settings/settings.ts'
import { Database } from './store/database.ts'
import { StateFolder } from './store/state-folder.ts'
import { wire, type Get, type Ground } from './wiring.ts'
import { chooseConfinement } from './workspace/choose-confinement.ts'
import { Spawner } from './workspace/spawner.ts'
import { Storage } from './workspace/storage.ts'
import { Workspaces } from './workspace/workspaces.ts'

const CONFIG_MS = 500
const UPKEEP_MS = 3600_000
const FIRST_UPKEEP_MS = 2000
const LAST_SENDS_MS = 2000

export interface Gateway {
  orders: Orders
  /** Begins to listen and to work. Returns the address for a browser. */
  serve(): Promise<string>
  close(): Promise<void>
  /** Kills all that it has started, for a process that exits at once. */
  abandon(): void
}

/** Takes the state folder and sets the plugins up. Nothing listens or runs until `serve`. */
export async function openGateway(bundled: Plugin[], env: NodeJS.ProcessEnv): Promise<Gateway> {
  const state = new StateFolder(env)
  const unlock = state.claim()
  const ground = await prepare(state, bundled, env)
  const { get, orders } = wire(ground)
  await get(Plugins).start()
  process.chdir(state.path)
  get(Agents).get(get(Agents).defaultName)
  await get(Workspaces).killStrays()

  const stopping = new AbortController()
  return {
    orders,
    async serve() {
      await get(HttpServer).start()
      // Nothing yields for the next lines, so no request sees a chat before it is recovered.
      get(Delivery).start()
      get(Reminders).start()
      get(Search).start()
      get(Runners).recover()
      get(Inbox).recover()
      get(Plugins).serve()
      get(Spare).start()
      keepUp(ground, get, stopping.signal)
      stopping.signal.addEventListener('abort', await serveControl(state, orders))
      return get(HttpServer).url
    },
    async close() {
      stopping.abort()
      get(Spare).stop()
      get(Search).stop()
      get(Reminders).stop()
      await park(get)
      await get(HttpServer).stop()
      get(Delivery).stop()
      await settlesWithin(get(Outbox).stop(), LAST_SENDS_MS)
      get(Plugins).stop()
      await get(Spawner).stopAll()
      get(Journal).flush()
      get(Database).close()
      unlock()
    },
    abandon() {
      // Each has sent its signals by the time that it first waits.
      void get(Workspaces).killStrays()
      void get(Spawner).stopAll()
    },
  }
}

async function prepare(
  state: StateFolder,
  bundled: Plugin[],
  env: NodeJS.ProcessEnv,
): Promise<Ground> {
  useProxySettings()
  const core = readCore(readConfigFile(state.config), env)
  const taken = [...Object.keys(core), ...bundled.map(({ name }) => name)]
  const plugins = [...bundled, ...(await loadPlugins(core.plugins, state.path, taken))]
  const settings = new Settings(state.config, env, plugins)
  const hooks = { streamWrite: (line: string) => settings.secrets.mask(line) }
  // Otherwise lines are left over at the exit, which then tries for ever if their reader has gone.
  const stderr = destination({ dest: 2, sync: true })
  const log = pino({ level: settings.core.logLevel, base: null, hooks }, stderr)
  for (const warning of settings.warnings) log.warn(warning)
  return {
    state,
    settings,
    log,
    plugins,
    confinement: await chooseConfinement(state, settings, log),
  }
}

/** Follows config.json and the rules, and tidies up once an hour. */
function keepUp({ state, settings, log }: Ground, get: Get, stopping: AbortSignal): void {
  let seen: number | undefined
  const following = setInterval(() => {
    void get(RuleFile).follow()
    const changedAt = statSync(state.config, { throwIfNoEntry: false })?.ctimeMs ?? 0
    if (changedAt === seen) return
    seen = changedAt
    settings.reload()
    log.level = settings.core.logLevel
    if (settings.problem) log.error(settings.problem)
  }, CONFIG_MS)
  async function tidy(): Promise<void> {
    await state.reserve.keep()
    if (stopping.aborted) return
    get(Inbox).prune()
    get(Outbox).prune()
    get(Decisions).prune()
    get(Outgoing).prune()
    await get(Removal)
      .removeOld(stopping)
      .catch((err: unknown) => log.warn({ err }, 'Old chats could not be deleted'))
    if (stopping.aborted) return
    await get(Storage).reclaimIdle()
    if (stopping.aborted) return
    const problem = get(Storage).problem()
    if (problem) log.warn(problem)
    log.debug('Tidied up')
    timer = setTimeout(() => void tidy(), UPKEEP_MS)
  }
  let timer = setTimeout(() => void tidy(), FIRST_UPKEEP_MS)
  stopping.addEventListener('abort', () => {
    clearInterval(following)
    clearTimeout(timer)
  })
}
