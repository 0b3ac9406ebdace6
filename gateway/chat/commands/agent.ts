import { requireOwner } from '../../access/people.ts'
import type { Agents } from '../../agent/agents.ts'
import type { Agent } from '../../agent/contract.ts'
import { settlesWithin } from '../../deadline.ts'
import { messageOf, Refusal } from '../../errors.ts'
import type { Registry } from '../../plugin/registry.ts'
import type { Database } from '../../store/database.ts'
import { oneLine } from '../../text.ts'
import type { History } from '../../undo/history.ts'
import type { Chats } from '../chats.ts'
import type { Journal } from '../journal.ts'
import type { Runners } from '../runners.ts'
import type { Call, Command } from './contract.ts'

/** One agent whose check hangs must not hold up the list. */
const CHECK_MS = 3000

export interface AgentParts {
  agents: Agents
  db: Database
  chats: Chats
  journal: Journal
  history: History
  runners: Runners
}

export function agentCommand(registry: Registry<Agent>, parts: AgentParts): Command {
  return {
    name: 'agent',
    usage: '[name]',
    summary: 'List the agents, or hand this chat to one',
    run(call) {
      const all = registry.all()
      if (!call.args) return list(parts, all, call)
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

/** Why it could not run a turn now, if that is known soon. */
async function problemOf({ agents }: AgentParts, agent: Agent): Promise<string | undefined> {
  const problem = agents.check(agent).then(() => undefined, messageOf)
  return (await settlesWithin(problem, CHECK_MS))
    ? problem
    : 'It is slow to say whether it can run.'
}

async function list(parts: AgentParts, all: Agent[], call: Call): Promise<void> {
  const current = parts.chats.get(call.chat()).agent
  const problems = await Promise.all(all.map((agent) => problemOf(parts, agent)))
  const lines = all.map(({ name, label }, position) => {
    const state = problems[position] ?? `${label}, ready`
    return `${position + 1}. ${name}${name === current ? ' (current)' : ''} – ${oneLine(state, 300)}`
  })
  call.reply(
    [...lines, '', 'Press one, or send /agent and a name or number.'].join('\n'),
    all
      .filter((_, position) => !problems[position])
      .map(({ name, label }) => ({ label, command: `/agent ${name}`, forChat: true })),
  )
}

/** No agent can load another's session, so the new one starts with a recap. */
async function handOver(parts: AgentParts, next: Agent, call: Call): Promise<void> {
  const { db, agents, chats, journal, history, runners } = parts
  const { name, label } = next
  const { id, agent, turns } = chats.get(call.chat())
  if (agent === name) return call.reply(`This chat is with ${label} already.`)
  chats.requireBetweenTurns(id)
  await runners.of(id).asleep(async () => {
    // The session that is given up does not come back, so it is kept for an agent that cannot run.
    await agents.check(next).catch((error: unknown) => {
      throw new Refusal('unavailable', `${messageOf(error)} This chat stays as it is.`)
    })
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
    })
  })
  // A message that the last agent could not start on may run now.
  runners.of(id).kick()
}
