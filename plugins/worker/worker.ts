import { setTimeout as sleep } from 'node:timers/promises'
import { ForgeError, messageOf, Refusal, type Host } from '../../gateway/api.ts'
import { stopChat } from './chats.ts'
import { follow } from './follow.ts'
import { Intake } from './intake.ts'
import { blockerOf, hasBegun, inOrder, isChore, shareMilestone, type Queued } from './queue.ts'
import { unless } from './run.ts'
import type { Settings } from './settings.ts'
import { asks, NEEDS_HUMAN, Site, threadsOf } from './site.ts'
import { isLive, Store, taskOf, type Job, type Order, type Task } from './store.ts'
import { carryOut } from './tasks/index.ts'

const DAY_MS = 24 * 3600_000
const KEPT_MS = 90 * DAY_MS
/** A write that was on its way at a crash has arrived by then, and is found. */
const IN_FLIGHT_MS = 10_000
/** Of a repository's tasks, for cards. More would only bury the owners in them. */
const MOST_WAITING = 5
/** These see a merge through, so nothing that the forge says meanwhile may cut them short. */
const UNBROKEN = new Set(['land', 'verify', 'revert'])

interface Running {
  job: Job
  task: Task
  stop: AbortController
  ended: Promise<void>
}

/** A change of settings makes a new worker, which must not overtake the last one's requests. */
let lastWorker: Promise<unknown> = Promise.resolve()

/** Polls the repositories, and starts each task when its turn has come. */
export class Worker {
  readonly store: Store
  readonly sites: Map<string, Site>
  /** Why it does not run at all. */
  refusal?: string
  /** By the job's id. */
  private readonly running = new Map<string, Running>()
  /** The repositories that have been read since the start, so that their jobs are up to date. */
  private readonly current = new Set<string>()

  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
  ) {
    host.signal.throwIfAborted()
    const store = (this.store = new Store(host))
    this.sites = new Map(
      settings.repos.map((name) => [name, new Site(name, host, store, settings)]),
    )
    const soon = Date.now() + Math.min(settings.pollSeconds * 1000, IN_FLIGHT_MS)
    for (const { task, begun } of inOrder(store.all()))
      if (begun || isChore(task)) task.notBefore = soon
    lastWorker = lastWorker
      .then(() => this.serve())
      .catch((error: unknown) => {
        if (!host.signal.aborted) host.report((this.refusal = messageOf(error)))
      })
      .then(() => Promise.all(this.running.values().map(({ ended }) => ended)))
  }

  isRunning(job: Job): boolean {
    return this.running.has(job.id)
  }

  /** Hands a job back to the worker, or ends its wait. */
  async retry(id: string): Promise<void> {
    const job = this.store.all().find((each) => each.id === id)
    const site = job && this.sites.get(job.repo)
    if (!job || !site) throw new Refusal('not_found', 'There is no such job. /worker lists them.')
    if (job.task?.notBefore) job.task.notBefore = undefined
    else if (job.state === 'help' && !job.task) {
      const repo = await site.repo()
      for (const thread of threadsOf(job))
        await repo.labels.remove(thread, NEEDS_HUMAN).catch(unless('gone'))
      if (job.state === 'help') this.resume(job)
    } else throw new Refusal('conflict', 'That job does not wait for anyone.')
    this.dispatch()
  }

  private async serve(): Promise<void> {
    const { host } = this
    const sites = [...this.sites.values()].filter(({ settings }) => !settings.paused)
    if (!sites.length || host.signal.aborted) return
    host.people.admitUnattended('the worker')
    // Each forge by itself, so that one which does not answer holds up no other.
    const byForge = Map.groupBy(sites, ({ where }) => where.forge)
    await Promise.all([this.watchChats(), ...byForge.values().map((each) => this.poll(each))])
  }

  /** A chat that begins to wait for a person leaves its place to another. */
  private async watchChats(): Promise<void> {
    for await (const chats of this.host.chats.watch(this.host.signal))
      if (chats.some(({ state }) => state === 'needs_you')) this.dispatch()
  }

  private async poll(sites: Site[]): Promise<void> {
    const { signal } = this.host
    const intakes = sites.map((site) => [site, new Intake(site, (job) => this.halt(job))] as const)
    for (;;) {
      for (const [site, intake] of intakes) {
        await this.look(site, intake).then(
          () => this.noteProblem(site),
          (error: unknown) => this.noteProblem(site, error),
        )
      }
      this.planScan()
      this.dispatch()
      await sleep(this.settings.pollSeconds * 1000, undefined, { signal })
    }
  }

  private async look(site: Site, intake: Intake): Promise<void> {
    const { store } = this
    if (!site.authors.length)
      throw new Refusal('invalid', 'Nobody is allowed to give it work. Name its authors.')
    const repo = await site.repo()
    const issues = await repo.issues.list({ label: site.settings.label })
    // One issue that cannot be read must not hide the others.
    const failures: unknown[] = []
    const note = (error: unknown): void => void failures.push(error)
    for (const issue of issues) await intake.look(repo, issue).catch(note)

    const listed = new Map(issues.map((issue) => [`issue-${issue.number}`, issue]))
    for (const job of store.all(site.name).filter(({ kind }) => kind !== 'scan')) {
      const { task, state } = job
      if (task && (isChore(task) || UNBROKEN.has(task.kind))) continue
      if (isLive(job)) {
        const call = await follow(site, repo, job, listed.get(job.name)).catch(note)
        this.host.signal.throwIfAborted()
        if (!call || job.task !== task || job.state !== state) continue
        if (call === 'resume') this.resume(job)
        else this.assign(job, call)
      } else if (
        !listed.has(job.name) &&
        (state === 'elsewhere' || job.changedAt < Date.now() - KEPT_MS)
      )
        store.remove(job)
    }
    this.current.add(site.name)
    if (failures.length) throw failures[0]
  }

  /** The owners hear once of what only they can mend. */
  private noteProblem(site: Site, error?: unknown): void {
    const { host, store } = this
    host.signal.throwIfAborted()
    site.problem = error === undefined ? undefined : host.mask(messageOf(error))
    const troubled = this.sites.values().find(({ problem }) => problem)
    host.report(troubled && `${troubled.name}: ${troubled.problem}`)

    const reason = error instanceof ForgeError ? error.reason : undefined
    if (reason === 'wait' || reason === 'unreachable') return
    const subject = reason === 'revoked' ? site.where.forge : site.name
    for (const each of error ? [subject] : [site.where.forge, site.name]) {
      if ((store.noted(`problem:${each}`) ?? '') === (site.problem ?? '')) continue
      store.note(`problem:${each}`, site.problem ?? '')
      if (site.problem) host.owners.tell(`The worker cannot go on with ${each}. ${site.problem}`)
    }
  }

  private assign(job: Job, order: Order): void {
    this.halt(job)
    // A person's word is a fresh start.
    const fresh = order.kind === 'feedback' ? { tries: { checks: 0, conflicts: 0 } } : {}
    this.store.assign(job, order, fresh)
  }

  private resume(job: Job): void {
    // An update also takes in whatever a person has done in its chat.
    const isPushed = job.kind === 'milestone' || job.pull !== undefined
    const order: Order = isPushed ? { kind: 'update' } : { kind: asks(job) }
    this.store.assign(job, job.landing ? undefined : order, {
      state: job.landing ? 'landing' : job.pull ? 'review' : 'open',
      tries: { checks: 0, conflicts: 0 },
      flagged: false,
      note: undefined,
      merged: undefined,
    })
  }

  private halt({ id, task }: Job): void {
    this.running.get(id)?.stop.abort()
    stopChat(this.host, task?.chat)
  }

  /** One scan at a time, and only while there is nothing else to do. */
  private planScan(): void {
    const { store, current } = this
    if (inOrder(store.all()).some((job) => current.has(job.repo) && !blockerOf(store, job))) return
    for (const { name: repo, settings, problem } of this.sites.values()) {
      if (!current.has(repo) || problem) continue
      for (const scan of settings.scans) {
        const name = `scan-${scan}`
        if ((store.find(repo, name)?.createdAt ?? 0) > Date.now() - settings.scanDays * DAY_MS)
          continue
        const task = taskOf({ kind: 'scan' })
        return void store.add({ repo, name, kind: 'scan', title: scan, state: 'open', task })
      }
    }
  }

  private dispatch(): void {
    if (this.host.signal.aborted) return
    for (const job of inOrder(this.store.all())) {
      const site = this.current.has(job.repo) && this.sites.get(job.repo)
      if (site && this.mayStart(job)) this.start(site, job)
    }
  }

  private mayStart(job: Queued): boolean {
    if (this.isRunning(job) || (job.task.notBefore ?? 0) > Date.now()) return false
    if (isChore(job.task)) return true
    const busy = [...this.running.values()].filter(({ task }) => !isChore(task))
    const working = busy.filter(
      ({ task }) => this.host.chats.find(task.chat)?.state !== 'needs_you',
    )
    if (working.length >= this.settings.atOnce || blockerOf(this.store, job)) return false
    const here = busy.filter((each) => each.job.repo === job.repo)
    const isInWay = (each: Running): boolean =>
      working.includes(each) || shareMilestone(each.job, job)
    if (here.length >= MOST_WAITING || here.some(isInWay)) return false
    // A task that a restart cut short keeps its repository.
    const isResuming = (other: Job): boolean => {
      const { task } = other
      return !!task && hasBegun(task) && !task.failures && !isChore(task) && !this.isRunning(other)
    }
    return hasBegun(job.task) || !this.store.all(job.repo).some(isResuming)
  }

  private start(site: Site, job: Queued): void {
    const { host, running } = this
    const { task } = job
    const stop = new AbortController()
    task.notBefore = undefined
    if (!isChore(task)) this.store.save(job, { begun: true })
    const ended = carryOut(site, job, task, AbortSignal.any([stop.signal, host.signal]))
      .finally(() => running.delete(job.id))
      .then(() => this.dispatch())
      .catch((error: unknown) => host.report(messageOf(error)))
    running.set(job.id, { job, task, stop, ended })
  }
}
