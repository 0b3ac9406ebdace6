import { z } from 'zod'
import { parseRequest, type Host, type Route, type Socket } from '../../gateway/api.ts'
import { idOf } from './chats.ts'

const cursor = z.object({ after: z.coerce.number().int().min(0).default(0) })

export function socketRoutes({ chats }: Host): Route[] {
  return [
    {
      name: 'GET /api/chats/:id/events',
      socket(request) {
        const { id } = chats.get(idOf(request))
        const { after } = parseRequest(cursor, request.query)
        return (socket, closed) => relay(chats.follow(id, after, closed), socket)
      },
    },
    {
      name: 'GET /api/events',
      socket: () => (socket, closed) => relay(chats.watch(closed), socket),
    },
  ]
}

/** One frame for each entry. The next page is read only once this one has left, however slowly. */
async function relay(pages: AsyncIterable<unknown[]>, socket: Socket): Promise<void> {
  for await (const page of pages) {
    await new Promise((sent) => {
      for (const [position, entry] of page.entries()) {
        socket.send(JSON.stringify(entry), position === page.length - 1 ? sent : undefined)
      }
    })
  }
  socket.close()
}
