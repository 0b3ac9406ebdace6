// An answer that comes after the asking process has gone reaches the agent as a prompt instead.
import type { Card, Question } from '../chat/events.ts'
import type { NewPrompt } from '../chat/queue.ts'
import { digest } from '../ids.ts'
import { choiceOf } from './cards.ts'

/** The same for two questions only if they ask for exactly the same thing. */
export function fingerprint({ kind, title, text, command, input, paths, diffs }: Question): string {
  return digest(JSON.stringify([kind, title, text, command, input, paths, diffs]))
}

/** What to tell the agent of a late answer, if it needs to know. An Allow grants that call once. */
export function latePrompt(card: Card): NewPrompt | undefined {
  if (!card.answer) return undefined
  const { by: author, text: words } = card.answer
  const choice = choiceOf(card)
  const quoted = [card.title, card.text, card.command, card.input, card.paths?.join('\n')]
    .concat((card.diffs ?? []).map(({ path, patch }) => `${path}\n${patch}`))
    .filter(Boolean)
    .join('\n')
  const asked = `Before you were interrupted, you asked about this:\n\n${quoted}\n\n`

  if (card.kind === 'permission' && choice?.effect === 'allow') {
    const forAgent = `${asked}It is allowed, and has not run. Make exactly that call, then carry on.`
    return {
      author,
      text: 'Go ahead with the call I allowed.',
      forAgent,
      grants: fingerprint(card),
    }
  }
  if (card.kind === 'permission') {
    return words ? { author, text: words, forAgent: `${asked}It is denied: ${words}` } : undefined
  }
  const text = [choice?.label, words].filter(Boolean).join(': ')
  return { author, text, forAgent: `${asked}The answer is: ${text}\nAct on it, then carry on.` }
}
