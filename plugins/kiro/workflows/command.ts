import { oneLine, Refusal, type Call, type Command } from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'
import { readOrder, writeOrder, type Order } from './order.ts'
import { readWorkflows } from './routes.ts'

const LISTED_RUNS = 5
const LABELS = { run: 'Run', pause: 'Pause', resume: 'Resume', retry: 'Retry', cancel: 'Cancel' }

export function workflowCommand(kiro: Kiro): Command {
  return {
    name: 'workflow',
    usage: '[name [key=value …] | pause|resume|retry|cancel [run] | answer text]',
    summary: 'List Kiro’s workflows and their runs, launch one, or control a run',
    async run(call) {
      if (kiro.settings.engine !== 'v3' || kiro.host.chats.get(call.chat()).agent !== 'kiro')
        throw new Refusal('conflict', 'Workflows need a chat with Kiro’s v3 engine.')
      if (!call.args) return list(kiro, call)
      const order = readOrder(call.args)
      if (order.verb === 'pause' || order.verb === 'cancel') {
        const { interrupt } = await import('./orders.ts')
        const name = await interrupt(kiro, call.chat(), order.verb, order.id)
        const what =
          order.verb === 'pause' ? 'will pause once its step is done' : 'is being cancelled'
        if (name) return call.reply(`The workflow ${name} ${what}.`)
      }
      // For a launch nothing has been awaited, so the chat is at work as soon as the command is stored.
      call.prompt(wordsFor(order), writeOrder(order))
    },
  }
}

function wordsFor(order: Order): string {
  if (order.verb === 'answer') return order.text
  const lines =
    order.verb === 'run' ? Object.entries(order.inputs).map((pair) => pair.join(': ')) : []
  const subject = order.verb === 'run' ? order.name : (order.id ?? '')
  return [`${LABELS[order.verb]} the workflow ${subject}`.trim(), ...lines].join('\n')
}

async function list(kiro: Kiro, call: Call): Promise<void> {
  const { recipes, runs } = await readWorkflows(kiro, call.chat())
  const lines = recipes.map(({ name, inputs, problem, description = '' }) => {
    const usage = [name, ...inputs.map((input) => `${input.name}=…`)].join(' ')
    return `• ${usage}${(problem ?? description) && ` – ${oneLine(problem ?? description, 120)}`}`
  })
  const latest = runs
    .slice(0, LISTED_RUNS)
    .map(({ id, name, status }) => `• ${name} – ${status} (${id})`)
  const blocks = [
    ['Workflows', ...lines],
    latest.length ? ['Latest runs', ...latest] : [],
    ['Send /workflow with a name and its inputs, or with pause, resume, retry or cancel.'],
  ]
  call.reply(blocks.flatMap((block) => block.join('\n') || []).join('\n\n'))
}
