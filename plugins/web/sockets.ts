import { z } from 'zod'
import { idOf, route, type Host, type Route, type Socket } from '../../gateway/api.ts'

const cursor = z.object({
  after: z.coerce.number().int().min(0).default(0),
  every: z.coerce
    .number()
    .min(0)
    .max(10_000)
    .default(0)
    .describe('Rest this many ms after sending, and merge the text that comes meanwhile'),
})

export function socketRoutes({ chats }: Host): Route[] {
  return [
    route({
      name: 'GET /api/chats/:id/events',
      summary: 'The journal from after a cursor and then live, one event a frame',
      query: cursor,
      socket(request) {
        const { id } = chats.get(idOf(request))
        const { after, every } = request.query
        return (socket, closed) => relay(chats.follow(id, after, closed, every), socket)
      },
    }),
    route({
      name: 'GET /api/events',
      summary: "A chat's summary whenever it changes",
      socket: () => (socket, closed) => relay(chats.watch(closed), socket),
    }),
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
