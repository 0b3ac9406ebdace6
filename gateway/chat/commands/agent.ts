import { requireOwner } from '../../access/people.ts'
import type { Agent } from '../../agent/contract.ts'
import { Refusal } from '../../errors.ts'
import type { Registry } from '../../plugin/registry.ts'
import type { Database } from '../../store/database.ts'
import { oneLine } from '../../text.ts'
import type { History } from '../../undo/history.ts'
import type { Chats } from '../chats.ts'
import type { Journal } from '../journal.ts'
import type { Runners } from '../runners.ts'
import type { Call, Command } from './contract.ts'

export interface AgentParts {
  db: Database
  chats: Chats
  journal: Journal
  history: History
  runners: Runners
}

export function agentCommand(agents: Registry<Agent>, parts: AgentParts): Command {
  return {
    name: 'agent',
    usage: '[name]',
    summary: 'List the agents, or hand this chat to one',
    run(call) {
      const all = agents.all()
      if (!call.args) return list(all, parts.chats.get(call.chat()).agent, call)
      requireOwner(call.person, 'change the agent')
      const wanted = call.args.toLowerCase()
      const agent =
        all.find(({ name, label }) => [name, label.toLowerCase()].includes(wanted)) ??
        all[Number(wanted) - 1]
      if (agent) return handOver(parts, agent, call)
      const message = `There is no agent called “${oneLine(call.args, 60)}”. /agent lists them.`
      throw new Refusal('not_found', message)
    },
  }
}

function list(agents: Agent[], current: string, call: Call): void {
  const lines = agents.map(
    ({ name, label }, position) =>
      `${position + 1}. ${name}${name === current ? ' (current)' : ''} – ${label}`,
  )
  call.reply(
    [...lines, '', 'Press one, or send /agent and a name or number.'].join('\n'),
    agents.map(({ name, label }) => ({ label, command: `/agent ${name}`, forChat: true })),
  )
}

/** No agent can load another's session, so the new one starts with a recap. */
async function handOver(parts: AgentParts, { name, label }: Agent, call: Call): Promise<void> {
  const { db, chats, journal, history, runners } = parts
  const { id, agent, inTurn, turns } = chats.get(call.chat())
  if (agent === name) return call.reply(`This chat is with ${label} already.`)
  if (inTurn) throw new Refusal('conflict', 'A turn is running. Try again once it has ended.')
  await runners.of(id).asleep(() =>
    db.transaction(() => {
      chats.setAgent(id, name)
      history.forgetConversations(id)
      journal.write(id, call.person, { type: 'options', options: [] })
      journal.write(id, call.person, { type: 'commands', commands: [] })
      const recap = turns ? ' It has the same files, and gets a recap of the conversation.' : ''
      journal.say(
        id,
        'info',
        `${call.person.name} handed this chat to ${label}.${recap}`,
        call.person,
      )
    }),
  )
  // A message that the last agent could not start on may run now.
  runners.of(id).kick()
}
