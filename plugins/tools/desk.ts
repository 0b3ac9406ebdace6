import { EventEmitter, once } from 'node:events'
import {
  findProgram,
  Refusal,
  type Host,
  type LanguageServer,
  type Person,
} from '../../gateway/api.ts'
import { hasDebian } from './debian.ts'
import { offers } from './language-servers.ts'
import { Mise } from './mise.ts'
import { LATEST, packageOf, parseTool } from './names.ts'
import type { Settings } from './settings.ts'
import type { Listing, Tool } from './shapes.ts'
import { Store, type Entry, type Order } from './store.ts'
import { Worker } from './worker.ts'

const MAX_TOOLS = 200

/** What owners can ask of the tools. Each order returns the name of its tool, and then runs. */
export class Desk extends EventEmitter<{ change: [] }> {
  readonly mise: Mise
  private readonly store: Store
  private readonly worker: Worker

  constructor(
    private readonly host: Host,
    settings: Settings,
    launchers: string,
  ) {
    super()
    const installer = host.installer()
    this.store = new Store(host)
    this.mise = new Mise(host, settings, installer)
    this.worker = new Worker(host, this.store, this.mise, installer, launchers)
    this.worker.on('change', () => this.emit('change'))
    this.setMaxListeners(0)
  }

  listing(): Listing {
    const entries = this.store.all()
    return {
      tools: entries
        .map((entry) => this.shown(entry))
        .toSorted((one, other) => one.name.localeCompare(other.name)),
      languageServers: offers.map(({ language, label, tool }) => {
        const enabled = entries.some(({ name, serves }) => name === tool && serves)
        return { language, label, tool, enabled }
      }),
      debian: hasDebian(),
    }
  }

  languageServers(): LanguageServer[] {
    const serving = this.store.all().filter(({ serves, install }) => serves && install)
    return offers.filter(({ tool }) => serving.some(({ name }) => name === tool))
  }

  install(tool: string, by: Person): string {
    const { name, wanted } = parseTool(tool)
    if (packageOf(name) && !hasDebian())
      throw new Refusal('conflict', 'Debian packages can be added only in Postern’s image.')
    const entry = this.store.get(name)
    if (!entry && this.store.all().length >= MAX_TOOLS)
      throw new Refusal('too_many', `There can be ${MAX_TOOLS} tools at most. Remove one.`)
    return this.order(entry ?? { name, wanted }, { verb: 'install', wanted }, by)
  }

  remove(tool: string, by: Person): string {
    const entry = this.known(tool)
    return this.order(entry, { verb: 'remove', wanted: entry.wanted }, by)
  }

  /** Whatever was installed before the order stays. */
  cancel(tool: string, by: Person): string {
    const entry = this.known(tool)
    const { name, install } = entry
    if (!this.shown(entry).cancellable) {
      const why = entry.order ? 'cannot be stopped halfway' : 'has no order to cancel'
      throw new Refusal('conflict', `${name} ${why}.`)
    }
    if (this.worker.job?.name === name) this.worker.job.cancelled.abort()
    if (install) this.store.change(name, { order: undefined, failure: undefined })
    else this.store.delete(name)
    this.host.audit('cancel', by, { tool: name })
    this.emit('change')
    return name
  }

  async enable(language: string, serves: boolean, by: Person): Promise<void> {
    const offer = offers.find((each) => each.language === language)
    if (!offer) {
      const known = offers.map((each) => each.language).join(', ')
      throw new Refusal('invalid', `There are language servers for: ${known}.`)
    }
    const { tool, needs } = offer
    if (serves && needs && !findProgram(needs.command)) this.ensure(needs.tool, by)
    if (serves) this.ensure(tool, by)
    this.store.change(tool, { serves })
    this.host.audit(serves ? 'enable' : 'disable', by, { language })
    this.emit('change')
    if (this.store.get(tool)?.install) await this.host.agents.changed()
  }

  /** The tool once its order is through, unless it has gone. */
  async settled(name: string): Promise<Tool | undefined> {
    while (this.worker.job?.name === name || isPending(this.store.get(name)))
      await once(this, 'change', { signal: this.host.signal })
    const entry = this.store.get(name)
    return entry && this.shown(entry)
  }

  private ensure(name: string, by: Person): void {
    const entry = this.store.get(name)
    if (!entry?.install && !isPending(entry)) this.install(name, by)
  }

  private order(entry: Entry, order: Order, by: Person): string {
    const { name } = entry
    if (isPending(entry))
      throw new Refusal('conflict', `${name} has an order already. Wait for it, or cancel it.`)
    this.store.putLast({ ...entry, order, failure: undefined })
    this.host.audit(order.verb, by, { tool: name, version: order.wanted })
    this.worker.wake()
    this.emit('change')
    return name
  }

  private known(tool: string): Entry {
    const { name } = parseTool(tool)
    const entry = this.store.get(name)
    if (!entry) throw new Refusal('not_found', `${name} is not among the tools.`)
    return entry
  }

  private shown(entry: Entry): Tool {
    const { name, wanted, install, order, failure } = entry
    const { job } = this.worker
    const running = job?.name === name && !job.signal.aborted && !failure ? job : undefined
    const asked = order?.wanted ?? wanted
    const doing = order?.verb === 'remove' ? 'removing' : 'installing'
    const resting = failure ? 'failed' : order ? 'waiting' : 'ready'
    return {
      name,
      wanted,
      version: install?.version,
      pinned: wanted === install?.version,
      commands: install?.programs.map((path) => path.replace(/.*\//, '')) ?? [],
      state: running ? doing : resting,
      order: asked === LATEST ? name : `${name}@${asked}`,
      // To stop dpkg would leave the system half changed.
      cancellable: Boolean(order) && !(running && packageOf(name)),
      output: running?.output ?? failure?.output ?? '',
      error: failure?.error,
    }
  }
}

function isPending(entry?: Entry): boolean {
  return Boolean(entry?.order && !entry.failure)
}
