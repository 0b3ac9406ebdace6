import { requireOwner } from '../../access/people.ts'
import { Refusal } from '../../errors.ts'
import type { Journal } from '../journal.ts'
import type { Runners } from '../runners.ts'
import type { Call, Command } from './contract.ts'

/** The commands that act on the agent's work and memory. */
export function turnCommands(runners: Runners, journal: Journal): Command[] {
  return [
    {
      name: 'stop',
      summary: 'Cancel the turn, and withdraw the messages that have not run',
      run(call) {
        const stopped = call.current && runners.of(call.current).stop(call.person)
        if (!stopped) call.reply(nothingRuns(call))
      },
    },
    {
      name: 'drop',
      summary: 'Stop, and kill the agent with all that it started',
      async run(call) {
        if (!call.current) return call.reply(nothingRuns(call))
        await runners.of(call.current).drop(call.person)
        const text = `${call.person.name} ended the agent's processes. The next message resumes it.`
        journal.say(call.current, 'info', text)
      },
    },
    {
      name: 'clear',
      summary: 'Forget the conversation, and keep the files',
      run(call) {
        guardMemory(call)
        return runners.of(call.chat()).clear(call.person)
      },
    },
    {
      name: 'compact',
      summary: 'Have the agent summarise the conversation, to free its context',
      async run(call) {
        guardMemory(call)
        const chat = call.chat()
        const runner = runners.of(chat)
        if (runner.inTurn) {
          throw new Refusal('conflict', 'A turn is running. Send /compact again once it has ended.')
        }
        const lastTurn = journal.latest(chat, 'turn_start')?.seq ?? 0
        if (lastTurn <= (journal.latest(chat, 'cleared')?.seq ?? 0)) {
          return call.reply('There is no conversation to compact yet.')
        }
        await runner.chore((session) => session.compact())
        journal.say(chat, 'info', `${call.person.name} compacted the conversation.`)
      },
    },
  ]
}

function guardMemory({ place, person }: Call): void {
  if (place?.private === false)
    requireOwner(person, "change what the agent remembers of a group's chat")
}

/** Where each new message begins a thread, the sender may mean a turn in another. */
function nothingRuns({ current, place }: Call): string {
  return place?.thread && !current
    ? 'Nothing is running in this thread. To stop a turn, send this in the thread where it runs.'
    : 'Nothing is running.'
}
