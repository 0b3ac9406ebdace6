// An answer that comes after the asking process has gone reaches the agent as a prompt instead.
import type { Author, Card, Question } from '../chat/events.ts'
import type { NewPrompt } from '../chat/queue.ts'
import { digest } from '../ids.ts'
import { choiceOf } from './answer.ts'

export const CONTINUE = 'Continue where you left off.'

/** An agent words these anew each time, and they change nothing of what is run, read or written. */
const IDLE_LINE = /^( {2}"(description|explanation|summary|__tool_use_purpose|timeout)": .*|[{}])$/

/** The same for two questions only if they ask for exactly the same thing. */
export function fingerprint(question: Question): string {
  const { kind, title, text, command, input, paths, diffs, act } = question
  const isKnown = act && ['shell', 'read', 'write'].includes(act.capability)
  const lines = (input ?? '').split(/,?\n/)
  const meant = isKnown ? lines.filter((line) => line && !IDLE_LINE.test(line)) : input
  return digest(JSON.stringify([kind, title, text, command, meant, paths, diffs, act]))
}

/** What to tell the agent of a late answer. An Allow grants that call once; a bare Deny has no `text`. */
export function latePrompt(card: Card, author: Author): NewPrompt & { forAgent: string } {
  const words = card.answer?.text
  const choice = choiceOf(card)
  if (choice?.prompt) return { author, text: choice.label, forAgent: choice.prompt }
  if (card.prompt && words) return { author, text: words, forAgent: `${card.prompt} ${words}` }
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
    return {
      author,
      text: words ?? '',
      forAgent: `${asked}It is denied${words ? `: ${words}` : '.'}`,
    }
  }
  const text = [choice?.label, words].filter(Boolean).join(': ')
  return { author, text, forAgent: `${asked}The answer is: ${text}\nAct on it, then carry on.` }
}
