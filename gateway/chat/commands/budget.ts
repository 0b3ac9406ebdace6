import { requireOwner, type People } from '../../access/people.ts'
import type { Budgets } from '../../budget/budgets.ts'
import type { Limits, Quota, Usage, UsageDesk } from '../../budget/contract.ts'
import type { Goals } from '../../budget/goals.ts'
import { messageOf, Refusal } from '../../errors.ts'
import type { Settings } from '../../settings/settings.ts'
import type { Database } from '../../store/database.ts'
import { count, credits } from '../../text.ts'
import type { Chats } from '../chats.ts'
import type { Journal } from '../journal.ts'
import type { Runners } from '../runners.ts'
import { speakerOf } from '../turns.ts'
import type { Call, Command } from './contract.ts'

const GOAL_TURNS = { usual: 10, most: 200 }
const BAR_CHARS = 10
const HOW =
  '/budget 50 sets this chat’s limit, and /budget off lifts it. For all chats: /budget day 500, /budget person 100, /budget chat 100 or /budget minutes 30.'

const SETTINGS: Record<string, [keyof Limits, string] | undefined> = {
  chat: ['chatCredits', 'each chat'],
  person: ['personCredits', 'a person’s day'],
  day: ['dayCredits', 'a day'],
  minutes: ['turnMinutes', 'a turn'],
}

export interface BudgetCommandParts {
  db: Database
  budgets: Budgets
  usage: UsageDesk
  goals: Goals
  chats: Chats
  journal: Journal
  runners: Runners
  people: People
  settings: Settings
}

/** /budget, /usage and /goal. */
export function budgetCommands(parts: BudgetCommandParts): Command[] {
  return [
    {
      name: 'budget',
      usage: '[credits|off]',
      summary: 'Show the limits on credits and time, or change one',
      run(call) {
        if (call.args) return setLimit(parts, call)
        const { turnMinutes } = parts.settings.core
        const time = `A turn: ${turnMinutes ? count(turnMinutes, 'minute') : 'no limit'}`
        call.reply(
          [...standing(parts, call), time, '', parts.budgets.overshoot(), '', HOW].join('\n'),
        )
      },
    },
    {
      name: 'usage',
      summary: 'Show the spend, the context in use and the account’s quota',
      run: (call) => usage(parts, call),
    },
    {
      name: 'goal',
      usage: '[<number> turns] <objective>',
      summary: 'Work toward an objective, turn after turn, until it is met',
      run: (call) => goal(parts, call),
    },
  ]
}

function standing({ budgets }: BudgetCommandParts, call: Call): string[] {
  return budgets
    .of(call.chat(), call.person)
    .map(
      ({ name, used, limit }) =>
        `${name}: ${credits(used)}${limit ? ` of ${limit}` : ', with no limit'}`,
    )
}

function setLimit({ budgets, usage, journal }: BudgetCommandParts, call: Call): void {
  const { person, args } = call
  requireOwner(person, 'change a limit')
  const pattern =
    /^(?:(chat|person|day|minutes)\s+)?(off|\d{1,3}(?:,\d{3}){1,2}|\d{1,9}(?:[.,]\d{1,2})?)(?:\s*credits?)?\.?$/
  const [, which = '', typed] = pattern.exec(args.toLowerCase()) ?? []
  if (!typed) throw new Refusal('invalid', HOW)
  const amount = typed === 'off' ? 0 : Number(typed.replace(/,(?=\d{3})/g, '').replace(',', '.'))
  // In the settings it means no limit, which is the last thing that its sender wants.
  if (!amount && typed !== 'off')
    throw new Refusal(
      'invalid',
      'Give a number above zero, or off for no limit. /stop ends the work.',
    )
  const [key, whose = 'this chat'] = SETTINGS[which] ?? []
  const limit = key === 'turnMinutes' ? count(amount, 'minute') : credits(amount)
  const text = `${person.name} ${amount ? `set the limit for ${whose} to ${limit}` : `lifted the limit for ${whose}`}.`
  if (key) usage.setLimits({ [key]: amount }, person)
  else budgets.setForChat(call.chat(), amount, person)
  journal.say(call.chat(), 'info', text, person)
}

async function usage(parts: BudgetCommandParts, call: Call): Promise<void> {
  const { context } = parts.chats.get(call.chat())
  const lines = standing(parts, call)
  if (context !== null) lines.push(`Context: ${Math.round(context)}% used`)
  if (call.person.role === 'owner') {
    const quota = await parts.usage.quota().then(
      (known) => (known ? quotaLines(known) : ['The agent tells of no quota.']),
      (error: unknown) => [`The quota could not be read. ${messageOf(error)}`],
    )
    lines.push('', ...plot(parts.usage.report(7).days), '', ...quota)
  }
  call.reply(lines.join('\n'))
}

function plot(days: Usage['days']): string[] {
  const most = Math.max(...days.map((day) => day.credits)) || 1
  return days.map(({ day, credits: spent, turns }) => {
    const bar = '█'.repeat(Math.ceil((BAR_CHARS * spent) / most)).padEnd(BAR_CHARS, '░')
    return `${bar} ${day.slice(5)}${turns || spent ? ` · ${credits(spent)}, ${count(turns, 'turn')}` : ''}`
  })
}

function quotaLines({ plan, resets, meters }: Quota): string[] {
  const heading = `Account: ${plan}${resets ? `, resets ${resets}` : ''}`
  return [heading, ...meters.map(({ name, used, limit }) => `${name}: ${used} of ${limit}`)]
}

function goal({ db, goals, people, runners }: BudgetCommandParts, call: Call): void {
  const { person, args, place } = call
  const running = goals.get(call.current ?? '')
  if (!args) {
    const how = `Give one, as in /goal 5 turns make the tests pass. With no number it has ${GOAL_TURNS.usual}.`
    return call.reply(
      running
        ? `${running.objective}\nTurn ${running.used} of ${running.turns}. /stop ends it.`
        : `This chat has no goal. ${how}`,
    )
  }
  if (/^(stop|off|clear|cancel)\.?$/i.test(args)) {
    if (!goals.end(call.current ?? '', `was stopped by ${person.name}`))
      call.reply('This chat has no goal.')
    return
  }
  requireOwner(person, 'set a goal')
  people.admitUnattended('/goal')
  const [, given, objective = ''] = /^(?:(\d+)\s+turns?\b[:,]?\s*)?(.*)$/is.exec(args) ?? []
  const turns = Number(given ?? GOAL_TURNS.usual)
  if (!objective) throw new Refusal('invalid', 'Say what the goal is, after its number of turns.')
  if (turns < 1 || turns > GOAL_TURNS.most)
    throw new Refusal('invalid', `A goal can have from 1 to ${GOAL_TURNS.most} turns.`)
  const chat = call.chat()
  db.transaction(() => {
    goals.end(chat, 'has made way for another')
    const prompt = goals.set(chat, { objective, turns, speaker: speakerOf(person, place) })
    runners.of(chat).send({ ...prompt, place: place?.key })
  })
  call.reply(
    `Working toward that for ${count(turns, 'turn')} at most, within the budget. /stop ends it.`,
  )
}
