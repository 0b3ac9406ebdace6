// Projects with hooks and workflows.
import { kiroChat } from './support.ts'

/** From each recipe's name to its steps' prompts. */
export function recipeFiles(recipes) {
  const entries = Object.entries(recipes).map(([name, prompts]) => {
    const steps = prompts.map((prompt, index) => ({
      type: 'step',
      id: `s${index + 1}`,
      agent: 'wf-coder',
      prompt,
    }))
    const inputs = prompts.join().includes('{{task}}') ? { task: 'prompt' } : {}
    return [`.kiro/workflows/${name}.workflow.json`, JSON.stringify({ name, inputs, steps })]
  })
  return Object.fromEntries(entries)
}

/** Each hook is its name, trigger and command, and any further keys. */
export function hookFile(...entries) {
  const hooks = entries.map(([name, trigger, command, rest]) => ({
    name,
    trigger,
    action: { type: 'command', command },
    ...rest,
  }))
  return JSON.stringify({ version: 'v1', hooks })
}

/** A chat whose project's settings an owner has approved. */
export async function approvedChat(options) {
  const started = await kiroChat(options)
  const { gateway, chat } = started
  await gateway.fetch(`/api/chats/${chat.id}/wake`, {})
  await chat.answer(await chat.openCard('config'), 'allow')
  return started
}
