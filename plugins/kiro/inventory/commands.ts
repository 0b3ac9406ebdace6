import { count, oneLine, Refusal, requireOwner } from '../../../gateway/api.ts'
import type { Call, Command } from '../../../gateway/api.ts'
import type { Context } from '../context.ts'
import { splitVerb } from '../verb.ts'
import type { Document, Inventory, ShownHook, Spec } from './shapes.ts'

const LISTED = 20

export function inventoryCommands(context: Context): Command[] {
  async function read(call: Call): Promise<Inventory> {
    const { readInventory } = await import('./inventory.ts')
    return readInventory(context.host, call.chat())
  }
  return [
    {
      name: 'kiro',
      summary: 'List this chat’s steering, skills, agents, specs and hooks',
      run: async (call) => call.reply(summary(await read(call))),
    },
    {
      name: 'hooks',
      usage: '[on|off name]',
      summary: 'List Kiro’s hooks, or switch one',
      async run(call) {
        if (!call.args) return listHooks((await read(call)).hooks, call)
        const [verb, wanted] = splitVerb(call.args)
        if (!wanted || (verb !== 'on' && verb !== 'off'))
          throw new Refusal('invalid', 'Send /hooks on or /hooks off, and a name or number.')
        requireOwner(call.person, 'switch a hook')
        const { switchHook } = await import('./inventory.ts')
        const change = { wanted, enabled: verb === 'on', by: call.person }
        const { name } = await switchHook(context.host, call.chat(), change)
        call.reply(`The hook “${name}” is ${verb} in this chat.`)
      },
    },
  ]
}

function summary({ steering, skills, agents, specs, hooks }: Inventory): string {
  const sections = Object.entries({
    Steering: steering.map(documentLine),
    Skills: skills.map(documentLine),
    Agents: agents.map(documentLine),
    Specs: specs.map(specLine),
    Hooks: hooks.map(hookLine),
  }).filter(([, lines]) => lines.length)
  const blocks = sections.map(([title, lines]) => {
    const more = lines.length > LISTED ? [`and ${lines.length - LISTED} more`] : []
    return [title, ...lines.slice(0, LISTED).map((line) => `• ${line}`), ...more].join('\n')
  })
  return (
    blocks.join('\n\n') ||
    'This chat’s .kiro folders hold no steering, skills, agents, specs or hooks.'
  )
}

function listHooks(hooks: ShownHook[], call: Call): void {
  const lines = hooks.map((hook, position) => `${position + 1}. ${hookLine(hook)}`)
  const picks = hooks
    .filter(({ problem }) => !problem)
    .slice(0, LISTED)
    .map(({ id, name, enabled }) => ({
      label: `Switch ${enabled ? 'off' : 'on'} ${oneLine(name, 40)}`,
      command: `/hooks ${enabled ? 'off' : 'on'} ${id}`,
      forChat: true,
    }))
  call.reply(lines.join('\n') || 'There are no hooks in .kiro/hooks.', picks)
}

function lineOf({ name, path, problem }: Document | Spec | ShownHook, note?: string): string {
  const label = `${oneLine(name, 80)}${path.startsWith('~') ? ' (global)' : ''}`
  const about = problem ? `${path}: ${problem}` : note
  return about ? `${label} – ${oneLine(about, 200)}` : label
}

function documentLine(document: Document): string {
  return lineOf(
    document,
    document.description ?? document.fields.find(({ key }) => key === 'inclusion')?.value,
  )
}

function specLine(spec: Spec): string {
  const done = spec.tasks.filter(({ status }) => status === 'completed').length
  return lineOf(
    spec,
    spec.tasks.length ? `${done} of ${count(spec.tasks.length, 'task')} done` : 'no tasks yet',
  )
}

function hookLine(hook: ShownHook): string {
  return lineOf(hook, `${hook.trigger}, ${hook.enabled ? 'on' : 'off'}`)
}
