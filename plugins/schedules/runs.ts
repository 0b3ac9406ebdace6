import {
  messageOf,
  oneLine,
  Refusal,
  type Host,
  type Person,
  type Rest,
} from '../../gateway/api.ts'
import type { Run, Schedule, Store } from './store.ts'
import { shownTime } from './times.ts'

/** Each run has a workspace, so a frequent schedule would otherwise fill the disk. */
const KEPT_RUNS = 20
/** The work of older ones is never deleted unasked, so their schedule pauses instead. */
const MOST_ARCHIVED = 50
const ENDINGS = {
  done: '',
  failed: 'It failed.',
  stopped: 'It was stopped.',
  interrupted: 'It was interrupted.',
  parked: 'It waits for you.',
}

export function nameOf({ plan }: Schedule): string {
  return oneLine(plan.text, 48)
}

/** Takes one run from its start to its report. Each step is stored, so a restart repeats none. */
export class Runs {
  constructor(
    private readonly host: Host,
    private readonly store: Store,
  ) {}

  async carryOut(run: Run): Promise<void> {
    const { host, store } = this
    const schedule = store.get(run.schedule)
    try {
      const chat = run.sent && run.chat ? run.chat : this.begin(schedule, run)
      const { outcome, reason = null } = await this.report(schedule, chat)
      store.note(run, { outcome, reason, endSeq: host.chats.find(chat)?.seq ?? null })
    } catch (error) {
      if (host.signal.aborted) return
      const reason = host.mask(messageOf(error))
      const [, before] = store.runs(schedule.id)
      store.note(run, { outcome: 'failed', reason })
      if (before?.reason !== reason)
        host.owners.tell(`The schedule “${nameOf(schedule)}” could not run. ${reason}`)
    }
    await this.tidy(schedule)
  }

  private begin(schedule: Schedule, run: Run): string {
    const { chats, people } = this.host
    const { text, zone, place, project, agent, trust } = schedule.plan
    people.admitUnattended('a schedule')
    const person = this.personOf(schedule)
    const title = `${nameOf(schedule)} · ${shownTime(run.startedAt, zone)}`
    const chat = run.chat ?? chats.open({ title, place, project, agent, trust })
    this.store.note(run, { chat })
    chats.send(chat, person, text, { key: `schedule:${run.id}`, place })
    this.store.note(run, { sent: 1 })
    return chat
  }

  private async report(schedule: Schedule, chat: string): Promise<Rest> {
    const { chats, signal } = this.host
    const rest = await chats.rest(chat, signal)
    if (!chats.find(chat)) return rest
    const { outcome, reason = '', answer, changes = '' } = rest
    const ending = outcome === 'done' ? '' : literal(`${ENDINGS[outcome]} ${reason}`)
    const heading = `**Scheduled: ${literal(nameOf(schedule))}**`
    // The answer comes last, since it may end inside a code block.
    const markdown = [heading, ending, literal(changes), answer].filter(Boolean).join('\n\n')
    chats.report(chat, 'schedule', markdown, [
      { label: 'Open its chat', command: `/resume ${chat}` },
    ])
    return rest
  }

  private personOf({ by, listed }: Schedule): Person {
    if (listed && this.host.people.identify(by)?.role !== 'owner') {
      const cure = 'To take it over, save it again on the Schedules page.'
      throw new Refusal('forbidden', `${by.name} set it, and is no longer an owner. ${cure}`)
    }
    return { ...by, role: 'owner' }
  }

  /** An old run's chat goes, unless it may hold work, or someone has pinned it or gone on in it. */
  private async tidy(schedule: Schedule): Promise<void> {
    const { host, store } = this
    for (const run of store.runs(schedule.id).slice(KEPT_RUNS).toReversed()) {
      const chat = run.chat && host.chats.find(run.chat)
      store.removeRun(run)
      if (!chat || chat.pinned || this.wentOn(chat.id, run)) continue
      if (chat.unapplied) this.archive(schedule.id, chat.id)
      else await host.chats.remove(chat.id, { ...schedule.by, role: 'owner' }, false)
    }
  }

  private archive(id: string, chat: string): void {
    const { host, store } = this
    host.chats.change(chat, { archived: true })
    // It may have been changed or deleted during the run.
    const schedule = store.find(id)
    if (!schedule) return
    const archived = [...(schedule.archived ?? []), chat].filter((each) => host.chats.find(each))
    if (archived.length < MOST_ARCHIVED) return store.save({ ...schedule, archived })
    store.save({ ...schedule, archived: [], paused: true, wanted: undefined })
    host.audit('paused', schedule.by, { schedule: id, archived: archived.length })
    const why = `${archived.length} of its runs are archived with work that was not applied, and each keeps a workspace on disk`
    const cure = `Delete those that you do not need, then send /schedule resume ${id}`
    const text = `The schedule “${nameOf(schedule)}” is paused: ${why}. ${cure}`
    host.owners.tell(text)
    const last = host.chats.find(store.runs(id)[0]?.chat ?? undefined)
    if (last) host.chats.say(last.id, 'warning', text)
  }

  private wentOn(chat: string, { endSeq }: Run): boolean {
    return Iterator.from(this.host.chats.read(chat)).some(
      ({ seq, type }) => seq > (endSeq ?? 0) && (type === 'prompt' || type === 'command'),
    )
  }
}

/** Text that Markdown leaves as it is. */
function literal(text: string): string {
  return text.trim().replace(/[!-/:-@[-`{-~]/g, '\\$&')
}
