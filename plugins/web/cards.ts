import { z } from 'zod'
import { idOf, route, type Host, type Route } from '../../gateway/api.ts'
import { author, partly } from './shapes.ts'

const position = z.int().min(0)
const answer = z.strictObject({
  choice: z.string().optional(),
  text: z.string().optional(),
  discard: z.array(position).optional(),
})
const card = partly('gateway/chat/events.ts', {
  id: z.string(),
  chat: z.string(),
  chatTitle: z.string().nullable(),
  raisedAt: z.number(),
  kind: z.string(),
  title: z.string(),
  choices: z.array(partly('gateway/chat/events.ts', { id: z.string(), label: z.string() })),
})

export function cardRoutes({ cards }: Host): Route[] {
  return [
    route({
      name: 'GET /api/cards',
      summary: 'The open cards of every chat, the oldest first',
      returns: z.object({ cards: z.array(card) }),
      handle: () => ({ cards: cards.waiting() }),
    }),
    route({
      name: 'POST /api/cards/:id/answer',
      summary: 'Answers with a choice, typed words, or a Deny with its reason. 409 if it is closed',
      body: answer,
      returns: z.object({
        answer: answer.extend({ by: author }).optional(),
        verdict: z.string().optional(),
      }),
      handle(request, _, person) {
        const closed = cards.answer(idOf(request), person, request.body)
        return { answer: closed.answer, verdict: closed.verdict }
      },
    }),
    route({
      name: 'POST /api/cards/:id/files',
      summary: "Marks one of an open review's files, counted from 0, on every copy of the card",
      body: z.strictObject({ position, keep: z.boolean() }),
      handle(request, _, person) {
        cards.mark(idOf(request), person, request.body.position, request.body.keep)
        return {}
      },
    }),
  ]
}
