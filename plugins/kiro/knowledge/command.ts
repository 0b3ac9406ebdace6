import { count, Refusal, requireOwner, type Command } from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'
import { splitVerb } from '../verb.ts'
import { change, DEED, type Base } from './shapes.ts'

const USAGE = 'Send /knowledge add and a folder, or update, remove or cancel and a name.'
const DONE = {
  update: 'is being indexed again',
  remove: 'is removed',
  cancel: 'is no longer being indexed',
}

export function knowledgeCommand(kiro: Kiro): Command {
  return {
    name: 'knowledge',
    usage: '[add folder | update|remove|cancel name]',
    summary: 'List or change the folders that Kiro has indexed',
    async run(call) {
      const { addBase, changeBase, listBases } = await import('./bases.ts')
      if (!call.args) {
        const lines = (await listBases(kiro, call.chat())).map(lineOf)
        return call.reply(`${lines.join('\n') || 'This chat has no knowledge base.'}\n\n${USAGE}`)
      }
      requireOwner(call.person, DEED)
      const [verb, rest] = splitVerb(call.args)
      const subject = rest.replace(/^["“'‘](.*)["”'’]$/, '$1')
      if (verb === 'add' && subject)
        return call.reply(`“${await addBase(kiro, call.chat(), subject)}” is being indexed.`)
      const { data: wanted } = change.safeParse(verb)
      if (!wanted || !subject) throw new Refusal('invalid', USAGE)
      await changeBase(kiro, call.chat(), subject, wanted)
      call.reply(`“${subject}” ${DONE[wanted]}.`)
    },
  }
}

function lineOf({ name, path, items, indexing, progress = '' }: Base): string {
  const state = indexing ? `indexing ${progress}`.trim() : count(items, 'item')
  return `• ${name}${path && path !== name ? ` (${path})` : ''} – ${state}`
}
