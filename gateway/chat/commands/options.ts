import { closest } from 'fastest-levenshtein'
import { requireOwner } from '../../access/people.ts'
import type { Session } from '../../agent/session.ts'
import { Refusal } from '../../errors.ts'
import { oneLine } from '../../text.ts'
import type { Chats } from '../chats.ts'
import type { AgentOption, OptionKind, Pick } from '../events.ts'
import type { Journal } from '../journal.ts'
import type { Runners } from '../runners.ts'
import type { Call, Command } from './contract.ts'

const SUMMARIES = {
  model: 'List the models, or choose one',
  mode: "List the agent's modes, or choose one",
  effort: 'List the levels of reasoning effort, or choose one',
}

/** /model, /mode and /effort. */
export function optionCommands(runners: Runners, chats: Chats, journal: Journal): Command[] {
  async function run(kind: OptionKind, call: Call, chat: string, session: Session): Promise<void> {
    const option = await session.option(kind)
    if (!option?.values.length) {
      const whose = kind === 'effort' ? 'This model has' : 'The agent offers'
      throw new Refusal('conflict', `${whose} no choice of ${kind}.`)
    }
    if (!call.args) return call.reply(listing(kind, option), picksOf(kind, option))

    const value = findValue(kind, option, call.args)
    await session.choose(option, value.id)
    // A new model resets the effort, and a new mode may change the model: keep what now holds.
    const picked = Object.entries({ ...chats.picked(chat), [kind]: value.id })
    const holds = ([each, id]: [string, string]): boolean =>
      session.options.some((now) => now.kind === each && now.current === id)
    chats.setPicked(chat, Object.fromEntries(picked.filter(holds)))
    const text = `${call.person.name} set the ${kind} to ${value.name}.`
    journal.say(chat, 'info', text, call.person)
  }

  return (['model', 'mode', 'effort'] as const).map((kind) => ({
    name: kind,
    usage: '[name]',
    summary: SUMMARIES[kind],
    run(call) {
      // These decide what a turn costs, and what the agent takes upon itself.
      if (call.args) requireOwner(call.person, `change the ${kind}`)
      const chat = call.chat()
      return runners.of(chat).chore((session) => run(kind, call, chat, session))
    },
  }))
}

function picksOf(kind: OptionKind, { values, current }: AgentOption): Pick[] {
  return values.map(({ id, name }) => ({
    label: id === current ? `✓ ${name}` : name,
    command: `/${kind} ${id}`,
    forChat: true,
  }))
}

function listing(kind: OptionKind, { values, current }: AgentOption): string {
  const lines = values.map(({ id, description }, position) => {
    const about = description ? ` – ${oneLine(description, 80)}` : ''
    return `${position + 1}. ${id}${id === current ? ' (current)' : ''}${about}`
  })
  return [...lines, '', `Press one, or send /${kind} and a name or number.`].join('\n')
}

/** Checked here because an agent may accept any value, and fail only on the next prompt. */
function findValue(
  kind: OptionKind,
  { values }: AgentOption,
  given: string,
): AgentOption['values'][0] {
  const wanted = given.toLowerCase()
  const exact = values.find(({ id, name }) =>
    [id.toLowerCase(), name.toLowerCase()].includes(wanted),
  )
  const partial = values.filter(({ id }) => id.toLowerCase().includes(wanted))
  const byNumber = /^\d+$/.test(wanted)
  const value =
    exact ?? (byNumber ? values[Number(wanted) - 1] : partial.length === 1 && partial[0])
  if (value) return value
  const nearest = closest(
    oneLine(wanted, 100),
    (partial.length ? partial : values).map(({ id }) => id),
  )
  const message = `No one ${kind} is called “${oneLine(given, 60)}”. Did you mean ${nearest}?`
  throw new Refusal('invalid', `${message} /${kind} lists them.`)
}
