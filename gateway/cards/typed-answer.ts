import type { Answer, Card } from '../chat/events.ts'

/** The answer in a reply to a card's message. Other replies are ordinary messages. */
export function readTypedAnswer(card: Card, reply: string): Answer | undefined {
  const text = reply.trim()
  const choiceWith = (effect: string): string | undefined =>
    card.choices.find((choice) => choice.effect === effect)?.id

  // A reason keeps its own first mark, as in "deny --force is too much".
  const denial = /^deny(?:[:,]|[.!]*(?:\s+[–—-])?(?:\s|$))\s*(.*)$/is.exec(text)
  if (denial && choiceWith('deny')) return { choice: choiceWith('deny'), text: denial[1] }
  // The word alone: "allow only if…" is not a yes.
  if (/^allow[.!]?$/i.test(text) && choiceWith('allow')) return { choice: choiceWith('allow') }
  const named = card.choices.find(({ label }) => label.toLowerCase() === text.toLowerCase())
  if (named) return { choice: named.id }
  return card.typed && card.state === 'open' && !text.startsWith('/') ? { text } : undefined
}
