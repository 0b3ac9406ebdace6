import type { Agents } from '../../agent/agents.ts'
import type { Goals } from '../../budget/goals.ts'
import type { Cards } from '../../cards/cards.ts'
import { settlesWithin } from '../../deadline.ts'
import type { Guard } from '../../guard/guard.ts'
import type { Registry } from '../../plugin/registry.ts'
import { count, oneLine, size } from '../../text.ts'
import type { Storage } from '../../workspace/storage.ts'
import type { Workspaces } from '../../workspace/workspaces.ts'
import type { Chats } from '../chats.ts'
import { UNTITLED } from '../events.ts'
import type { Journal } from '../journal.ts'
import type { Queue } from '../queue.ts'
import type { Runners } from '../runners.ts'
import type { Command } from './contract.ts'

export interface AboutParts {
  commands: Registry<Command>
  chats: Chats
  journal: Journal
  queue: Queue
  cards: Cards
  guard: Guard
  goals: Goals
  runners: Runners
  agents: Agents
  workspaces: Workspaces
  storage: Storage
  confinement: { name: string }
  /** What is wrong with the gateway's plugins or settings. */
  problems(): string[]
}

/** /help and /status. */
export function aboutCommands(parts: AboutParts): Command[] {
  return [
    {
      name: 'help',
      summary: 'List the commands',
      run(call) {
        const lines = parts.commands
          .all()
          .map(({ name, usage, summary }) => `/${name}${usage ? ` ${usage}` : ''} – ${summary}`)
        const intro = 'Send a message, and the agent works on it in this chat’s own workspace.'
        call.reply([intro, '', ...lines].join('\n'))
      },
    },
    {
      name: 'status',
      summary: 'Show what this chat is doing, and with what',
      async run(call) {
        const confinement = parts.confinement.name
        const lines = call.current
          ? await chatStatus(parts, call.current)
          : ['There is no chat here yet.']
        const risk = confinement === 'none' ? ' (the agent can reach all that Postern can)' : ''
        lines.push(`Confinement: ${confinement}${risk}`)
        // The agent is asked only if its own work does not show that it can run.
        const awake = call.current && parts.runners.isAwake(call.current)
        const problems = [awake ? [] : ((await parts.agents.problem()) ?? [])].flat()
        if (call.person.role === 'owner') {
          const agent = call.current
            ? parts.chats.get(call.current).agent
            : parts.agents.defaultName
          problems.push(...parts.problems(), ...[parts.storage.problem() ?? []].flat())
          problems.push(...(await parts.guard.unenforced(agent)))
        }
        call.reply([...lines, ...problems.map((problem) => `⚠️ ${problem}`)].join('\n'))
        call.repeatCards()
      },
    },
  ]
}

async function chatStatus(parts: AboutParts, id: string): Promise<string[]> {
  const chat = parts.chats.get(id)
  const [cards, waiting] = [parts.cards.open(id).length, parts.queue.size(id)]
  const activity = chat.inTurn ? 'working' : waiting ? 'not started yet' : 'idle'
  const state = [
    cards ? `waiting for you on ${count(cards, 'card')}` : activity,
    waiting ? `${count(waiting, 'message')} queued` : [],
  ]
  const label = parts.agents.find(chat.agent)?.label ?? chat.agent
  const options = (parts.journal.latest(id, 'options')?.options ?? []).flatMap(
    ({ kind, name, current, values }) =>
      kind ? [`${name}: ${values.find((value) => value.id === current)?.name ?? current}`] : [],
  )
  const goal = parts.goals.get(id)
  const context = chat.context === null ? [] : [`Context: ${Math.round(chat.context)}% used`]
  return [
    `Chat: ${chat.title ?? UNTITLED} (${id})`,
    `State: ${state.flat().join(', ')}`,
    `Agent: ${label}, ${parts.runners.isAwake(id) ? 'awake' : 'dormant'}`,
    `Trust: ${parts.guard.trustOf(chat)}`,
    ...(goal ? [`Goal: ${oneLine(goal.objective, 80)} (turn ${goal.used} of ${goal.turns})`] : []),
    ...options,
    ...context,
    `Used: ${count(chat.turns, 'turn')}${chat.credits ? `, ${chat.credits.toFixed(2)} credits` : ''}`,
    `Workspace: ${chat.workspace ? await describeWorkspace(parts, chat.workspace) : 'made on first use'}`,
  ]
}

async function describeWorkspace({ workspaces, storage }: AboutParts, id: string): Promise<string> {
  // A large one takes long to measure, and then its last size will do.
  await settlesWithin(storage.measure(id), 500)
  const { origin, bytes } = workspaces.facts(id)
  const from = origin
    ? `${origin.direct ? 'directly in' : 'a copy of'} ${origin.name}`
    : 'no project'
  return [id, from, bytes === null ? [] : size(bytes)].flat().join(', ')
}
