import {
  oneLine,
  Refusal,
  requireOwner,
  type Call,
  type Host,
  type Pick,
} from '../../gateway/api.ts'
import type { Schedules } from './schedules.ts'
import type { ShownSchedule } from './shapes.ts'
import { comingTimes, readOrder, shownTime } from './times.ts'

const EXAMPLE = '/schedule weekdays 9:00 Europe/Berlin Sum up yesterday’s commits'
const ABOUT_ONE = /^(show|run|pause|resume|delete)(?:\s+(\w+))?$/

/** `/schedule` lists, `/schedule <verb> <id>` acts on one, and anything else adds one. */
export function runCommand(call: Call, schedules: Schedules, host: Host): void {
  const { person, place, reply } = call
  requireOwner(person, 'see or change schedules')
  // A group reads only of its own, in whichever of its threads they were made.
  const visible = schedules
    .all()
    .filter((each) => place?.private !== false || roomOf(each.place) === roomOf(place.key))
  const words = call.args.toLowerCase()
  if (/^(list|help)?$/.test(words)) return list(call, visible)
  const [, verb, id] = ABOUT_ONE.exec(words) ?? []
  if (!verb) return add(call, schedules, host)

  const schedule = visible.find((each) => each.id === id)
  if (!schedule)
    throw new Refusal('not_found', 'There is no such schedule here. /schedule lists them.')
  const name = `“${oneLine(schedule.text, 48)}”`
  switch (verb) {
    case 'run':
      return reply(
        `${name} ${schedules.start(schedule.id, 'person') ? 'has started' : 'starts when its last run ends'}.`,
      )
    case 'delete':
      schedules.remove(schedule.id, person)
      return reply(`Deleted ${name}. To bring it back:\n${asCommand(schedule)}`)
    default:
      return show(
        call,
        verb === 'show' ? schedule : schedules.pause(schedule.id, verb === 'pause', person),
      )
  }
}

/** It takes after the chat in which it is made, and reports to the same place. */
function add(call: Call, schedules: Schedules, host: Host): void {
  const { cron, zone, text } = readOrder(call.args)
  if (!text) throw new Refusal('invalid', `Say what it is to do, as in:\n${EXAMPLE}`)
  const { project, agent, trust } = host.chats.get(call.chat())
  const plan = {
    text,
    cron,
    zone,
    place: call.place?.key,
    project: project ?? undefined,
    agent,
    trust,
  }
  const schedule = schedules.add(plan, call.person)
  const hint = zone ? '' : ' For another zone, name it after the time.'
  const when = `${comingTimes(cron, schedule.zone).join('; ')}, and so on (${schedule.zone}).${hint}`
  call.reply(
    `Scheduled for ${when}\nEach run gets a new chat, with the trust ${trust}.`,
    picksFor(schedule),
  )
}

/** A place's key ends with its thread. */
function roomOf(key: string | undefined): string | undefined {
  return key?.replace(/[^:]*$/, '')
}

function list({ reply }: Call, schedules: ShownSchedule[]): void {
  if (!schedules.length) return reply(`Nothing is scheduled here. For example:\n${EXAMPLE}`)
  reply(
    schedules
      .map((each) => `• ${oneLine(each.text, 60)} (${each.id}) · ${stateOf(each)}`)
      .join('\n'),
    schedules.map(({ id, text }) => ({
      label: oneLine(text, 40),
      command: `/schedule show ${id}`,
    })),
  )
}

function show({ reply }: Call, schedule: ShownSchedule): void {
  const { cron, zone, text, runs } = schedule
  const [last] = runs
  const lines = [
    text,
    `${cron ? `${cron} (${zone})` : 'No set time'} · ${stateOf(schedule)}`,
    last?.outcome &&
      `Last run: ${shownTime(last.startedAt, zone)}, ${last.outcome}. ${last.reason ?? ''}`.trim(),
  ]
  reply(lines.filter(Boolean).join('\n'), picksFor(schedule))
}

function picksFor({ id, paused }: ShownSchedule): Pick[] {
  return ['Run now', paused ? 'Resume' : 'Pause', 'Delete'].map((label) => ({
    label,
    command: `/schedule ${label.split(' ')[0]?.toLowerCase()} ${id}`,
  }))
}

function stateOf({ paused, runs, nextAt, zone }: ShownSchedule): string {
  if (runs[0] && !runs[0].outcome) return 'running'
  if (paused) return 'paused'
  return nextAt ? `next ${shownTime(nextAt, zone)}` : 'waits to be started'
}

function asCommand({ cron, zone, text }: ShownSchedule): string {
  return `/schedule ${cron ?? '<when>'} ${zone} ${text}`
}
