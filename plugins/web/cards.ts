import { z } from 'zod'
import { parseRequest, type Host, type Route } from '../../gateway/api.ts'
import { idOf } from './chats.ts'

const position = z.int().min(0)
const answer = z.strictObject({
  choice: z.string().optional(),
  text: z.string().optional(),
  discard: z.array(position).optional(),
})
const mark = z.strictObject({ position, keep: z.boolean() })

export function cardRoutes({ cards }: Host): Route[] {
  return [
    { name: 'GET /api/cards', handle: () => ({ cards: cards.waiting() }) },
    {
      name: 'POST /api/cards/:id/answer',
      handle(request, _, person) {
        const card = cards.answer(idOf(request), person, parseRequest(answer, request.body))
        return { answer: card.answer, verdict: card.verdict }
      },
    },
    {
      name: 'POST /api/cards/:id/files',
      handle(request, _, person) {
        const file = parseRequest(mark, request.body)
        cards.mark(idOf(request), person, file.position, file.keep)
        return {}
      },
    },
  ]
}
