import { digest, newId, newSecret, Refusal, type Author, type Host } from '../../gateway/api.ts'
import { Runs } from './runs.ts'
import type { Plan, ShownSchedule } from './shapes.ts'
import { Store, type Run, type Schedule } from './store.ts'
import { nextTimes, readCron, readZone } from './times.ts'

const MAX_SCHEDULES = 200
/** A timer stands still while the machine sleeps, and knows nothing of a clock that is set. */
const LOOK_EVERY_MS = 60_000
/** The other commands do no work of their own, or need someone to be there. */
const COMMANDS = ['workflow', 'goal']

/** Keeps the schedules, and starts each when it is due and its last run has ended. */
export class Schedules {
  private readonly store: Store
  private readonly runs: Runs
  private timer?: NodeJS.Timeout

  constructor(private readonly host: Host) {
    host.signal.throwIfAborted()
    this.store = new Store(host)
    this.runs = new Runs(host, this.store)
    host.signal.addEventListener('abort', () => clearTimeout(this.timer))
    for (const run of this.store.running()) this.follow(run)
    this.startDue()
  }

  all(): ShownSchedule[] {
    return this.store.all().map((schedule) => this.shown(schedule))
  }

  get(id: string): ShownSchedule {
    return this.shown(this.store.get(id))
  }

  /** The zone of the latest schedule, or else the machine's. */
  get defaultZone(): string {
    return this.store.all().at(-1)?.plan.zone ?? Temporal.Now.timeZoneId()
  }

  add(plan: Plan, by: Author): ShownSchedule {
    if (this.store.all().length >= MAX_SCHEDULES)
      throw new Refusal(
        'too_many',
        `There are ${MAX_SCHEDULES} schedules already. Delete one first.`,
      )
    return this.save({ id: newId(6), paused: false, ...this.planned(plan, by) }, 'added', by)
  }

  change(id: string, plan: Plan, by: Author): ShownSchedule {
    const schedule = this.store.get(id)
    return this.save({ ...schedule, ...this.planned(plan, by, schedule.plan.place) }, 'changed', by)
  }

  movePlace(from: string, to: string): void {
    for (const schedule of this.store.all().filter(({ plan }) => plan.place === from))
      this.store.save({ ...schedule, plan: { ...schedule.plan, place: to } })
  }

  /** The times that pass while it is paused are not made up for. */
  pause(id: string, paused: boolean, by: Author): ShownSchedule {
    const schedule = this.store.get(id)
    if (schedule.paused === paused) return this.shown(schedule)
    const changed = { ...schedule, paused, wanted: undefined, nextAt: nextOf(schedule.plan) }
    return this.save(changed, paused ? 'paused' : 'resumed', by)
  }

  /** Its chats stay, and one that is running goes on. */
  remove(id: string, by: Author): void {
    this.store.remove(this.store.get(id).id)
    this.host.audit('deleted', by, { schedule: id })
  }

  /** Returns false if it has to wait for its last run. However often it is asked, it then runs once. */
  start(id: string, cause: Run['cause']): boolean {
    const schedule = this.store.get(id)
    const waits = this.store.running().some((run) => run.schedule === id)
    this.store.save({ ...schedule, wanted: cause })
    this.startDue()
    return !waits
  }

  /** Replaces the last one. It is longer than a block of SHA-256: webhook.ts says why. */
  newSecret(id: string, by: Author): string {
    const secret = newSecret() + newSecret()
    this.save({ ...this.store.get(id), secretHash: digest(secret) }, 'webhook.made', by)
    return secret
  }

  dropSecret(id: string, by: Author): void {
    this.save({ ...this.store.get(id), secretHash: undefined }, 'webhook.removed', by)
  }

  secretHashOf(id: string): string | undefined {
    return this.store.find(id)?.secretHash
  }

  /** `placeSoFar` stays good, though a group is no longer offered once its chat has been deleted. */
  private planned(given: Plan, by: Author, placeSoFar?: string): Omit<Schedule, 'id' | 'paused'> {
    const { chats, people } = this.host
    people.admitUnattended('a schedule')
    const { projects, places } = chats.choices()
    requireAmong('project', given.project, projects)
    requireAmong(
      'agent',
      given.agent,
      this.host.items('agent').map(({ name }) => name),
    )
    if (given.place && given.place !== placeSoFar && !places.some(({ key }) => key === given.place))
      throw new Refusal(
        'invalid',
        'Postern knows no such place. Send the bot a message there first.',
      )
    // Some apps keep the slash for themselves, and there a command is written with a !.
    const command = /^[/!]([\w-]+)(?=\s|$)/.exec(given.text)?.[1]?.toLowerCase() ?? ''
    if (
      !COMMANDS.includes(command) &&
      this.host.items('command').some(({ name }) => name === command)
    )
      throw new Refusal(
        'invalid',
        `/${command} cannot be scheduled. A prompt, /workflow or /goal can.`,
      )

    const cron = given.cron?.trim() ? readCron(given.cron) : undefined
    const text = COMMANDS.includes(command) ? `/${given.text.slice(1)}` : given.text
    const plan = { ...given, text, cron, zone: readZone(given.zone?.trim() || this.defaultZone) }
    const listed = people.identify(by) !== undefined
    return { plan, by: { id: by.id, name: by.name }, listed, nextAt: nextOf(plan) }
  }

  private save(schedule: Schedule, event: string, by: Author): ShownSchedule {
    this.store.save(schedule)
    this.host.audit(event, by, { schedule: schedule.id })
    this.startDue()
    return this.get(schedule.id)
  }

  private shown({ id, plan, paused, nextAt, wanted, secretHash }: Schedule): ShownSchedule {
    const runs = this.store.runs(id).map(({ chat, cause, startedAt, outcome, reason }) => ({
      chat,
      cause,
      startedAt,
      outcome,
      reason,
    }))
    return {
      id,
      ...plan,
      paused,
      nextAt: paused ? null : nextAt,
      wanted: !!wanted,
      hasWebhook: !!secretHash,
      runs,
    }
  }

  private startDue(): void {
    const { store } = this
    clearTimeout(this.timer)
    if (this.host.signal.aborted) return
    const busy = new Set(store.running().map(({ schedule }) => schedule))
    let soonest = Infinity
    for (const schedule of store.all().filter(({ id }) => !busy.has(id))) {
      const dueAt = schedule.paused ? Infinity : (schedule.nextAt ?? Infinity)
      const cause = dueAt <= Date.now() ? 'time' : schedule.wanted
      if (!cause) {
        soonest = Math.min(soonest, dueAt)
        continue
      }
      // Counted from now, so that many missed times make one run.
      const nextAt = cause === 'time' ? nextOf(schedule.plan) : schedule.nextAt
      const run = store.db.transaction(() => {
        store.save({ ...schedule, nextAt, wanted: undefined })
        return store.addRun(schedule.id, cause)
      })
      this.follow(run)
    }
    if (soonest === Infinity) return
    this.timer = setTimeout(() => this.startDue(), Math.min(soonest - Date.now(), LOOK_EVERY_MS))
  }

  private follow(run: Run): void {
    void this.runs
      .carryOut(run)
      .catch((err: unknown) => this.host.log.warn({ err }, 'A run could not be tidied up'))
      .then(() => this.startDue())
  }
}

function nextOf({ cron, zone }: Schedule['plan']): number | null {
  return (cron ? nextTimes(cron, zone, Date.now())[0] : undefined) ?? null
}

function requireAmong(noun: string, name: string | undefined, known: string[]): void {
  if (!name || known.includes(name)) return
  throw new Refusal(
    'invalid',
    `There is no ${noun} “${name}”. There are: ${known.join(', ') || 'none'}.`,
  )
}
