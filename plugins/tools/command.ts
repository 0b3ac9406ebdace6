import { oneLine, Refusal, requireOwner, type Call, type Command } from '../../gateway/api.ts'
import type { Desk } from './desk.ts'
import type { Tool } from './shapes.ts'

const MATCHES = 8
const HOW = 'Say /tools search <words>, add <name>[@version], remove <name> or cancel <name>.'

export function toolsCommand(desk: () => Promise<Desk>): Command {
  return {
    name: 'tools',
    usage: '[search | add | remove | cancel <name>]',
    summary: 'Show, install or remove the tools that every workspace has',
    async run(call) {
      requireOwner(call.person, 'manage tools')
      await run(await desk(), call)
    },
  }
}

async function run(desk: Desk, { args, person, reply }: Call): Promise<void> {
  const [, verb = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(args) ?? []
  if (/^(list|help)?$/i.test(verb)) {
    const lines = desk.listing().tools.map(describe)
    return reply(`${lines.join('\n') || 'No tools have been installed.'}\n\n${HOW}`)
  }
  switch (rest && verb.toLowerCase()) {
    case 'search': {
      const matches = (await desk.mise.search(rest)).slice(0, MATCHES)
      const lines = matches.map(({ name, description }) => oneLine(`${name}: ${description}`, 120))
      const picks = matches.map(({ name }) => ({ label: name, command: `/tools add ${name}` }))
      return reply(lines.join('\n') || 'No tool matches that.', picks)
    }
    case 'add':
    case 'install': {
      const name = desk.install(rest, person)
      reply(`Installing ${name}…`, [{ label: 'Cancel', command: `/tools cancel ${name}` }])
      const tool = await desk.settled(name)
      return tool && reply(describe(tool))
    }
    case 'remove': {
      const name = desk.remove(rest, person)
      const tool = await desk.settled(name)
      return reply(tool ? describe(tool) : `${name} has been removed.`)
    }
    case 'cancel':
      return reply(`The order for ${desk.cancel(rest, person)} is cancelled.`)
    default:
      throw new Refusal('invalid', HOW)
  }
}

function describe({ name, version, pinned, state, error }: Tool): string {
  const title = [name, version, pinned && '(pinned)'].filter(Boolean).join(' ')
  return error ? `${title}: ${error}` : `${title} is ${state}.`
}
