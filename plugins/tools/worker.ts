import { EventEmitter } from 'node:events'
import { messageOf, type Host, type Workspace } from '../../gateway/api.ts'
import { hasDebian, orderPackage, packageVersion } from './debian.ts'
import { Job } from './job.ts'
import { writeLaunchers } from './launchers.ts'
import type { Mise } from './mise.ts'
import { LATEST, packageOf } from './names.ts'
import { Shelf } from './shelf.ts'
import type { Entry, Install, Order, Store } from './store.ts'

/** Carries out the stored orders, one at a time. */
export class Worker extends EventEmitter<{ change: [] }> {
  job?: Job
  private readonly shelf: Shelf
  private working: Promise<void>

  constructor(
    private readonly host: Host,
    private readonly store: Store,
    private readonly mise: Mise,
    private readonly installer: Workspace,
    private readonly launchers: string,
  ) {
    super()
    this.shelf = new Shelf(installer, mise)
    this.working = this.guarded(() => this.orderWhatIsMissing())
    this.wake()
  }

  wake(): void {
    this.working = this.working.then(() => this.guarded(() => this.work()))
  }

  private async guarded(work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => {
      if (!this.host.signal.aborted) this.host.log.warn({ err: error }, 'Tools were not tidied')
    })
  }

  /** A new sandbox has none of the Debian packages, and a backup none of mise's tools. */
  private async orderWhatIsMissing(): Promise<void> {
    if (!this.store.all().length) return
    const present = await this.tidy()
    for (const { name, install, order: last } of this.store.all()) {
      // Each start tries again to bring one back.
      if (last?.version) this.store.change(name, { failure: undefined })
      const debian = packageOf(name)
      if (!install || (debian && !hasDebian())) continue
      if (debian ? await packageVersion(this.installer, debian) : present.has(install.folder))
        continue
      const entry = this.store.get(name)
      if (!entry) continue
      const again: Order = { verb: 'install', wanted: entry.wanted, version: install.version }
      const order = entry.order && !entry.failure ? entry.order : again
      this.store.change(name, { install: undefined, failure: undefined, order })
    }
    this.emit('change')
  }

  private async work(): Promise<void> {
    for (;;) {
      const entry = this.store.all().find(({ order, failure }) => order && !failure)
      if (!entry?.order) return
      this.job = new Job(entry.name, this.host.signal, () => this.emit('change'))
      this.emit('change')
      await this.attempt(entry, entry.order, this.job)
      await this.guarded(async () => {
        await this.tidy()
        if ((this.store.get(entry.name) ?? entry).serves) await this.host.agents.changed()
      })
      this.job = undefined
      this.emit('change')
    }
  }

  private async attempt(entry: Entry, order: Order, job: Job): Promise<void> {
    const { name } = entry
    try {
      // Before anything else, since that folder has the next start look for unfinished orders.
      await writeLaunchers(this.launchers, this.installs())
      const install = await this.carryOut(entry, order, job)
      job.throwIfEnded()
      if (!install) this.store.delete(name)
      else this.store.change(name, { install, wanted: order.wanted, order: undefined })
    } catch (error) {
      if (job.cancelled.signal.aborted) return
      this.host.signal.throwIfAborted()
      this.store.change(name, { failure: { error: messageOf(error), output: job.output } })
      // Nobody asked for this order, so nobody is watching it.
      if (order.version)
        this.host.owners.tell(`${name} could not be installed again. ${messageOf(error)}`)
    }
  }

  private async carryOut(entry: Entry, order: Order, job: Job): Promise<Install | undefined> {
    const { name, install } = entry
    const debian = packageOf(name)
    // A backup from the image may have been restored outside it.
    if (debian && (hasDebian() || order.verb === 'install'))
      await orderPackage(order.verb, debian, job)
    if (order.verb === 'remove') return undefined
    if (debian) {
      const version = (await packageVersion(this.installer, debian)) ?? ''
      return { version, programs: [], env: {} }
    }
    // Pinning what is there needs no network.
    if (install?.version === order.wanted) return install
    job.show('Looking for its version\n')
    const asked = order.wanted === LATEST ? name : `${name}@${order.wanted}`
    const version = order.version ?? (await this.mise.ask(['latest', asked], job))
    return install?.version === version ? install : this.shelf.install(name, version, job)
  }

  /** Brings the files into line with the store. Returns the installs' folders that are there. */
  private async tidy(): Promise<Set<string | undefined>> {
    await writeLaunchers(this.launchers, this.installs())
    return new Set(await this.shelf.keepOnly(this.installs()))
  }

  private installs(): Install[] {
    return this.store.all().flatMap(({ install }) => install ?? [])
  }
}
