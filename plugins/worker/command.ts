import { oneLine, Refusal, requireOwner, type Call, type Pick } from '../../gateway/api.ts'
import type { Desk } from './desk.ts'
import type { Board, ShownJob } from './shapes.ts'

const LISTED = 15
const MOST_BUTTONS = 8

export async function runCommand(call: Call, desk: Desk): Promise<void> {
  requireOwner(call.person, 'see or change the worker')
  const [verb = '', subject = ''] = call.args.toLowerCase().split(/\s+/)
  if (!verb) return list(call, await desk.board())
  if (verb === 'retry') {
    await desk.retry(subject, call.person)
    return call.reply('The worker goes on with it.')
  }
  if (verb !== 'pause' && verb !== 'resume')
    throw new Refusal(
      'invalid',
      'Send /worker alone, or with retry and a job, or with pause or resume and a repository.',
    )
  desk.pause(subject, verb === 'pause', call.person)
  call.reply(`The worker ${verb === 'pause' ? 'has paused' : 'goes on with'} ${subject}.`)
}

function list(call: Call, { jobs, repos }: Board): void {
  if (!repos.length) return call.reply('The worker has no repository. Add one on the page Worker.')
  const open = jobs.filter(({ column }) => column !== 'Ended')
  const groups = Map.groupBy(open.slice(0, LISTED), ({ column }) => column)
  const parts = [
    ...groups.entries().map(([column, each]) => [`${column}:`, ...each.map(lineOf)].join('\n')),
    open.length > LISTED && `${open.length - LISTED} more are on the page Worker.`,
    !open.length && 'The worker has nothing to do.',
    repos
      .slice(0, LISTED)
      .map(
        ({ name, settings, problem }) =>
          `${name}: ${settings.paused ? 'paused' : (problem ?? `takes the label ${settings.label}`)}`,
      )
      .join('\n'),
  ]
  call.reply(parts.filter(Boolean).join('\n\n'), open.flatMap(picksOf).slice(0, MOST_BUTTONS))
}

function lineOf({ repo, name, title, status, note }: ShownJob): string {
  return `• ${repo} ${name}, “${oneLine(title, 60)}”: ${status}. ${oneLine(note ?? '', 200)}`.trim()
}

function picksOf({ id, name, chat, canRetry }: ShownJob): Pick[] {
  return [
    canRetry ? { label: `Retry ${name}`, command: `/worker retry ${id}` } : [],
    chat ? { label: `Open ${name}`, command: `/resume ${chat}` } : [],
  ].flat()
}
