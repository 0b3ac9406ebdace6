// The one place that wires the gateway's parts together, starts them and stops them.
import 'reflect-metadata'
import { unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import { destination, pino, type Logger } from 'pino'
import { container, instanceCachingFactory, type InjectionToken } from 'tsyringe'
import { Devices } from './access/devices.ts'
import { People } from './access/people.ts'
import { Agents } from './agent/agents.ts'
import { Pool } from './agent/pool.ts'
import { Spare } from './agent/spare.ts'
import { Cards } from './cards/cards.ts'
import { Chats } from './chat/chats.ts'
import { aboutCommands } from './chat/commands/about.ts'
import { chatCommands } from './chat/commands/chats.ts'
import { optionCommands } from './chat/commands/options.ts'
import { turnCommands } from './chat/commands/turns.ts'
import { Inbox } from './chat/inbox.ts'
import { Journal } from './chat/journal.ts'
import { Queue } from './chat/queue.ts'
import { Runners } from './chat/runners.ts'
import { serveControl } from './cli/control.ts'
import { settlesWithin } from './deadline.ts'
import { Delivery } from './delivery/delivery.ts'
import { Outbox } from './delivery/outbox.ts'
import { Places } from './delivery/places.ts'
import { Gate } from './http/gate.ts'
import { coreRoutes } from './http/routes.ts'
import { HttpServer } from './http/server.ts'
import type { Plugin } from './plugin/contract.ts'
import { loadPlugin } from './plugin/load.ts'
import { Plugins, type Registries } from './plugin/plugins.ts'
import { Registry } from './plugin/registry.ts'
import { readConfigFile } from './settings/read.ts'
import { readCore, Settings } from './settings/settings.ts'
import { Database } from './store/database.ts'
import { migrations } from './store/migrations.ts'
import { StateFolder } from './store/state-folder.ts'
import { chooseConfinement } from './workspace/choose-confinement.ts'
import type { Confinement } from './workspace/confine/confinement.ts'
import { Projects } from './workspace/project.ts'
import { Spawner } from './workspace/spawner.ts'
import { Workspaces } from './workspace/workspaces.ts'

const PRUNE_MS = 3600_000
const LAST_SENDS_MS = 2000

export interface Gateway {
  url: string
  /** A new one-time sign-in address. */
  link(): string
  stop(): Promise<void>
}

/** What must exist before anything can be wired. */
interface Ground {
  state: StateFolder
  settings: Settings
  log: Logger
  confinement: Confinement
  registries: Registries
  plugins: Plugin[]
}

type Get = <Part>(token: InjectionToken<Part>) => Part

export async function startGateway(bundled: Plugin[], env: NodeJS.ProcessEnv): Promise<Gateway> {
  const state = new StateFolder(env)
  const unlock = state.claim()
  const ground = await prepare(state, bundled, env)
  const { settings, log } = ground
  const get = wire(ground)
  process.chdir(state.path)

  await get(Plugins).start()
  get(Agents).get(get(Agents).defaultName)
  await get(Workspaces).killStrays()
  await get(HttpServer).start()

  // Nothing yields between listening and here, so no request sees a chat before it is recovered.
  get(Delivery).start()
  get(Runners).recover()
  get(Inbox).recover()
  get(Plugins).listen()
  get(Spare).start()

  const link = (): string => `${get(HttpServer).url}/sign-in#${get(Devices).newCode()}`
  const stopControl = await serveControl(state, { link })
  const pruning = setInterval(
    () => [get(Inbox), get(Outbox)].forEach((box) => box.prune()),
    PRUNE_MS,
  )
  watchFile(state.config, { interval: 500 }, () => {
    settings.reload()
    log.level = settings.core.logLevel
    if (settings.problem) log.error(settings.problem)
  })

  async function stop(): Promise<void> {
    unwatchFile(state.config)
    clearInterval(pruning)
    stopControl()
    get(Spare).stop()
    await get(HttpServer).stop()
    await Promise.all([get(Runners).stop(), get(Pool).stop()])
    get(Journal).flush()
    get(Delivery).stop()
    await settlesWithin(get(Outbox).stop(), LAST_SENDS_MS)
    get(Plugins).stop()
    await get(Spawner).stopAll()
    get(Journal).flush()
    get(Database).close()
    unlock()
  }
  return { url: get(HttpServer).url, link, stop }
}

async function prepare(
  state: StateFolder,
  bundled: Plugin[],
  env: NodeJS.ProcessEnv,
): Promise<Ground> {
  const paths = readCore(readConfigFile(state.config), env).plugins
  const plugins = [
    ...bundled,
    ...(await Promise.all(paths.map((path) => loadPlugin(path, state.path)))),
  ]
  const settings = new Settings(state.config, env, plugins)
  const log = pino({ level: settings.core.logLevel, base: null }, destination(2))
  for (const warning of settings.warnings) log.warn(warning)
  const confinement = await chooseConfinement(state, settings, log)
  const registries: Registries = {
    agent: new Registry(),
    channel: new Registry(),
    command: new Registry(),
    route: new Registry(),
  }
  return { state, settings, log, confinement, registries, plugins }
}

function wire({ state, settings, log, confinement, registries, plugins }: Ground): Get {
  const scope = container.createChildContainer()
  const get: Get = (token) => scope.resolve(token)
  const provide = <Part>(token: InjectionToken<Part>, make: () => Part): void =>
    void scope.register(token, { useFactory: instanceCachingFactory(make) })
  const { agent, channel: channels, command: commands, route } = registries

  provide(Database, () => new Database(join(state.data, 'postern.db'), migrations))
  provide(Journal, () => new Journal(get(Database)))
  provide(Chats, () => new Chats(get(Database)))
  provide(Places, () => new Places(get(Database)))
  provide(Queue, () => new Queue(get(Database), get(Journal), get(Chats)))
  provide(Cards, () => new Cards(get(Database), get(Journal), get(Chats)))
  const stores = {
    db: get(Database),
    journal: get(Journal),
    chats: get(Chats),
    places: get(Places),
    queue: get(Queue),
    cards: get(Cards),
  }

  provide(Spawner, () => new Spawner(confinement))
  provide(Projects, () => new Projects(get(Spawner), state.path))
  provide(Workspaces, () => new Workspaces(get(Database), state, get(Spawner), get(Projects)))
  provide(Pool, () => new Pool(settings))
  provide(Agents, () => new Agents(agent, settings, get(Workspaces), get(Pool), log))
  provide(
    Spare,
    () => new Spare(get(Agents), get(Pool), get(Workspaces), get(Projects), settings, log),
  )
  const work = { agents: get(Agents), workspaces: get(Workspaces), settings, log }

  provide(Runners, () => new Runners({ ...stores, ...work, pool: get(Pool), spare: get(Spare) }))
  provide(Outbox, () => new Outbox(get(Database), get(Places), channels, log))
  provide(Delivery, () => new Delivery({ ...stores, channels, outbox: get(Outbox) }))
  provide(People, () => new People(settings, confinement.name !== 'none'))
  const chat = { ...stores, ...work, runners: get(Runners), delivery: get(Delivery), commands }

  provide(Inbox, () => new Inbox({ ...chat, people: get(People) }))
  provide(Devices, () => new Devices(get(Database), settings))
  provide(Gate, () => new Gate(get(Devices), settings))
  provide(HttpServer, () => new HttpServer(route, get(Gate), settings, log))
  const outer = { ...chat, inbox: get(Inbox), confinement: confinement.name, registries, state }
  provide(Plugins, () => new Plugins(plugins, outer))

  const builtIn = [
    ...aboutCommands({ ...outer, problems: () => get(Plugins).problems() }),
    ...chatCommands(get(Chats), get(Agents)),
    ...turnCommands(get(Runners), get(Journal)),
    ...optionCommands(get(Runners), get(Chats), get(Journal)),
  ]
  for (const command of builtIn) commands.add(command)
  for (const each of coreRoutes(get(Gate), get(Agents))) route.add(each)
  return get
}
