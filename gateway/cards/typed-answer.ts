import type { Answer, Card } from '../chat/events.ts'
import { choiceTo } from './answer.ts'

/** The answer in a reply to a card's message. Other replies are ordinary messages. */
export function readTypedAnswer(card: Card, reply: string): Answer | undefined {
  const text = reply.trim()
  const [allow, deny] = [choiceTo('allow', card), choiceTo('deny', card)]

  // A reason keeps its own first mark, as in "deny --force is too much".
  const denial = /^deny(?:[:,]|[.!]*(?:\s+[–—-])?(?:\s|$))\s*(.*)$/is.exec(text)
  if (denial && deny) return { choice: deny, text: denial[1] }
  // The word alone: "allow only if…" is not a yes.
  if (/^allow[.!]?$/i.test(text) && allow) return { choice: allow }
  const numbers = card.files && /^discard:?((?:(?:[\s,]|and)+\d+)+)\.?$/i.exec(text)?.[1]
  if (numbers) {
    return { choice: allow, discard: numbers.match(/\d+/g)?.map((each) => +each - 1) }
  }
  const named = card.choices.find(({ label }) => label.toLowerCase() === text.toLowerCase())
  if (named) return { choice: named.id }
  return card.typed && card.state === 'open' && !text.startsWith('/') ? { text } : undefined
}
