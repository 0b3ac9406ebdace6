// The one place that says which part is given which. `main.ts` starts and stops them.
import 'reflect-metadata'
import { join } from 'node:path'
import type { Logger } from 'pino'
import { container, instanceCachingFactory, type InjectionToken } from 'tsyringe'
import { Audit } from './access/audit.ts'
import { Devices } from './access/devices.ts'
import { Invites } from './access/invites.ts'
import { Pairing } from './access/pairing.ts'
import { People } from './access/people.ts'
import { Agents } from './agent/agents.ts'
import { Pool } from './agent/pool.ts'
import { Spare } from './agent/spare.ts'
import { ToolServer } from './agent/tool-server.ts'
import { Budgets } from './budget/budgets.ts'
import { usageDesk } from './budget/desk.ts'
import { Goals } from './budget/goals.ts'
import { Spend } from './budget/spend.ts'
import { Cards } from './cards/cards.ts'
import { Chats } from './chat/chats.ts'
import { aboutCommands } from './chat/commands/about.ts'
import { agentCommand } from './chat/commands/agent.ts'
import { budgetCommands } from './chat/commands/budget.ts'
import { chatCommands } from './chat/commands/chats.ts'
import { optionCommands } from './chat/commands/options.ts'
import { pairCommand } from './chat/commands/pair.ts'
import { projectCommands } from './chat/commands/projects.ts'
import { sharingCommands } from './chat/commands/sharing.ts'
import { shellCommand } from './chat/commands/shell.ts'
import { trustCommands } from './chat/commands/trust.ts'
import { turnCommands } from './chat/commands/turns.ts'
import { undoCommands } from './chat/commands/undo.ts'
import { Inbox } from './chat/inbox.ts'
import { Journal } from './chat/journal.ts'
import { Pages } from './chat/pages.ts'
import { Pickers } from './chat/pickers.ts'
import { Queue } from './chat/queue.ts'
import { Removal } from './chat/removal.ts'
import { Runners } from './chat/runners.ts'
import { Search } from './chat/search.ts'
import { Turns, type Speaker } from './chat/turns.ts'
import { Checkpoints } from './checkpoint/checkpoints.ts'
import type { Orders } from './cli/control.ts'
import { orders } from './cli/orders.ts'
import { CardCopies } from './delivery/card-copies.ts'
import { Delivery } from './delivery/delivery.ts'
import { Menus } from './delivery/menus.ts'
import { Outbox, type Mask } from './delivery/outbox.ts'
import { Places } from './delivery/places.ts'
import { Reminders } from './delivery/reminders.ts'
import { agentChecks } from './doctor/agent.ts'
import { confinementCheck } from './doctor/confinement.ts'
import { systemChecks } from './doctor/system.ts'
import { Attachments } from './files/incoming.ts'
import { Outgoing } from './files/outgoing.ts'
import { AgentConfig } from './guard/agent-config.ts'
import { Decisions } from './guard/decisions.ts'
import { policyDesk } from './guard/desk.ts'
import { Grants } from './guard/grants.ts'
import { Guard } from './guard/guard.ts'
import { RuleFile } from './guard/rule-file.ts'
import { Address } from './http/address.ts'
import { deviceRoutes } from './http/device-routes.ts'
import { Gate } from './http/gate.ts'
import { coreRoutes } from './http/routes.ts'
import { HttpServer } from './http/server.ts'
import type { Plugin } from './plugin/contract.ts'
import { Plugins } from './plugin/plugins.ts'
import { newRegistries } from './plugin/points.ts'
import { Clones } from './project/clones.ts'
import { Furnisher } from './project/furnisher.ts'
import { Operator } from './project/operator.ts'
import { Projects } from './project/projects.ts'
import { Reader } from './project/reader.ts'
import type { Settings } from './settings/settings.ts'
import { peopleStep } from './setup/people-step.ts'
import { projectStep } from './setup/project-step.ts'
import { Steps } from './setup/steps.ts'
import { storageStep } from './setup/storage-step.ts'
import { Database } from './store/database.ts'
import { migrations } from './store/migrations.ts'
import type { StateFolder } from './store/state-folder.ts'
import { History } from './undo/history.ts'
import { Receipts } from './undo/receipts.ts'
import type { Confinement } from './workspace/confine/confinement.ts'
import { Spawner } from './workspace/spawner.ts'
import { Storage } from './workspace/storage.ts'
import { Workspaces } from './workspace/workspaces.ts'

/** What must exist before anything can be wired. */
export interface Ground {
  state: StateFolder
  settings: Settings
  log: Logger
  confinement: Confinement
  plugins: Plugin[]
}

export type Get = <Part>(token: InjectionToken<Part>) => Part

export function wire(ground: Ground): { get: Get; orders: Orders } {
  const { state, settings, log, confinement } = ground
  const scope = container.createChildContainer()
  const get: Get = (token) => scope.resolve(token)
  const provide = <Part>(token: InjectionToken<Part>, make: () => Part): Part =>
    scope.register(token, { useFactory: instanceCachingFactory(make) }).resolve(token)
  const registries = newRegistries()
  const { channel: channels, command: commands, check: checks } = registries

  const db = provide(Database, () => new Database(state.database, migrations))
  const journal = provide(Journal, () => new Journal(db))
  const chats = provide(Chats, () => new Chats(db, settings))
  const places = provide(Places, () => new Places(db))
  const audit = provide(Audit, () => new Audit(db))
  const queue = provide(Queue, () => new Queue(db, journal, chats))
  const cards = provide(Cards, () => new Cards(db, journal, chats, audit))
  const turns = provide(Turns, () => new Turns(db))
  const spend = provide(Spend, () => new Spend(db))
  const people = provide(People, () => new People(db, settings, audit, confinement.name !== 'none'))
  const stores = {
    ...ground,
    db,
    journal,
    chats,
    turns,
    places,
    audit,
    queue,
    cards,
    spend,
    people,
  }

  const spawner = provide(Spawner, () => new Spawner(confinement, () => registries.toolbox.all()))
  const workspaces = provide(Workspaces, () => new Workspaces(db, state, spawner))
  const projects = provide(Projects, () => new Projects(settings))
  const operator = provide(Operator, () => new Operator(spawner, workspaces, registries.forge))
  const clones = provide(Clones, () => new Clones(operator, confinement, state))
  const reader = provide(Reader, () => new Reader(operator, state.path))
  const sources = { workspaces, projects, operator, clones, reader }
  const furnisher = provide(Furnisher, () => new Furnisher(sources))
  const isActive = (chat: string): boolean => get(Runners).isActive(chat)
  const storage = provide(
    Storage,
    () => new Storage({ ...stores, workspaces, furnisher, isActive }),
  )

  const checkpoints = provide(Checkpoints, () => new Checkpoints(workspaces))
  const ruleFile = provide(RuleFile, () => new RuleFile(state.rules, db))
  const grants = provide(Grants, () => new Grants(db, chats, workspaces, audit))
  const decisions = provide(Decisions, () => new Decisions(db))
  const agentConfig = provide(
    AgentConfig,
    () => new AgentConfig(grants, workspaces, checkpoints, cards),
  )
  const files = { ...stores, ...sources, furnisher, storage, checkpoints }

  const toolsUrl = (): string | undefined => get(HttpServer).addressBy('127.0.0.1')
  const tools = provide(ToolServer, () => new ToolServer(registries.tool, chats, toolsUrl))
  const attachments = provide(Attachments, () => new Attachments(channels, registries.transcriber))
  const pool = provide(Pool, () => new Pool(settings))
  const agents = provide(
    Agents,
    () =>
      new Agents(registries.agent, settings, workspaces, furnisher, pool, tools, agentConfig, log),
  )
  const spare = provide(
    Spare,
    () => new Spare(agents, pool, workspaces, projects, furnisher, checkpoints, settings, log),
  )
  const rules = { ...files, agents, ruleFile, grants, decisions, agentConfig }
  const guard = provide(Guard, () => new Guard(rules))
  const history = provide(History, () => new History(files))
  const budgets = provide(Budgets, () => new Budgets(stores))
  const goals = provide(Goals, () => new Goals(stores))
  const speakersOf = (chat: string): Speaker[] => get(Runners).of(chat).speakers
  const desks = {
    policy: policyDesk({ ...rules, guard, speakersOf }),
    usage: usageDesk({ ...rules, budgets }),
  }
  const guarded = { ...rules, ...desks, guard, history }
  const receipts = provide(Receipts, () => new Receipts({ ...guarded, commands }))
  const care = { ...guarded, receipts, budgets, goals }
  const work = { ...care, pool, spare, attachments }
  const runners = provide(Runners, () => new Runners(work))
  grants.on('change', (kind) => {
    if (kind === 'always') return
    // An idle agent may be running what has just been revoked.
    void pool.stopIdle().then(() => spare.refresh())
  })

  const invites = provide(Invites, () => new Invites(db, people))
  const devices = provide(Devices, () => new Devices(db, settings, audit))
  const pairing = provide(Pairing, () => new Pairing(devices))
  const mask: Mask = (text, growing) => {
    const blotted = settings.secrets.blot(text)
    return growing ? settings.secrets.withoutRisk(blotted) : blotted
  }
  const outbox = provide(Outbox, () => new Outbox(db, places, channels, log, mask))
  const spool = join(state.data, 'outgoing')
  const outgoing = provide(Outgoing, () => new Outgoing(spool, journal, places, settings.secrets))
  const copies = provide(CardCopies, () => new CardCopies({ ...stores, outbox }))
  const menus = provide(Menus, () => new Menus(channels, commands, journal, log))
  const pickers = provide(Pickers, () => new Pickers(db))
  const sending = { channels, outbox, outgoing, copies, menus, pickers, people }
  const spooled = (id: string): string => outgoing.pathOf(id)
  const url = (): string => get(HttpServer).url
  const delivery = provide(Delivery, () => new Delivery({ ...stores, ...sending, spooled, url }))
  provide(Reminders, () => new Reminders({ ...stores, copies }))
  const pages = provide(Pages, () => new Pages(db, journal, chats))
  const search = provide(Search, () => new Search(db, journal, pages, log))
  const removal = provide(Removal, () => new Removal({ ...files, runners, delivery, search }))
  const chat = { ...work, ...sending, runners, invites, delivery, commands, pages, search, removal }
  const inbox = provide(Inbox, () => new Inbox(chat))
  const address = provide(Address, () => new Address(settings))
  const gate = provide(Gate, () => new Gate(devices, pairing, settings, address))
  const http = provide(
    HttpServer,
    () => new HttpServer(registries.route, registries.virtualHost, gate, address, settings, log),
  )

  const steps = provide(Steps, () => new Steps(registries.step, () => get(Plugins).settled))
  const plugins = provide(
    Plugins,
    () => new Plugins({ ...chat, inbox, steps, registries, devices, address, http }),
  )
  const all = { ...chat, problems: () => plugins.problems() }
  const frames: string[] = []
  const unready: Agents['problem'] = async () =>
    runners.stopped ? 'Postern is stopping.' : agents.problem()

  commands.addAll(aboutCommands(all), chatCommands(all), turnCommands(runners, journal))
  commands.addAll([agentCommand(registries.agent, all)], optionCommands(runners, chats, journal))
  commands.addAll(projectCommands(all), [shellCommand(all)])
  commands.addAll(trustCommands(all), undoCommands(all), budgetCommands(all))
  commands.addAll(
    sharingCommands(devices, invites, () => http.url),
    [pairCommand(pairing)],
  )
  registries.route.addAll(
    coreRoutes(gate, unready, registries.route),
    deviceRoutes(devices, pairing),
    tools.routes(),
  )
  registries.step.addAll([
    projectStep(projects, furnisher, settings),
    peopleStep(people, invites),
    storageStep(storage, settings),
  ])
  checks.addAll(
    systemChecks(all),
    [confinementCheck(all)],
    agentChecks(all, workspaces.checks, frames),
  )
  return {
    get,
    orders: orders({ ...all, devices, pairing, steps, checks, wire: frames, url: () => http.url }),
  }
}
