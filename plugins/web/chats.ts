import { z } from 'zod'
import { route, type Host, type Request, type Route } from '../../gateway/api.ts'

const listQuery = z.object({
  after: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(200),
})
const message = z.strictObject({ text: z.string(), key: z.string().min(1).max(100).optional() })

// What an agent wrote must never run as a page of the app's origin.
const INERT = { 'content-security-policy': "sandbox; default-src 'none'" }

export function idOf(request: Request): string {
  return request.params.id ?? ''
}

export function chatRoutes(host: Host): Route[] {
  const { chats } = host
  return [
    route({
      name: 'GET /api/me',
      handle: (_request, _reply, person) => person,
    }),
    route({
      name: 'GET /api/status',
      handle: async () => ({
        ...(await host.status()),
        commands: host
          .items('command')
          .map(({ name, usage, summary }) => ({ name, usage, summary })),
      }),
    }),
    route({
      name: 'POST /api/chats',
      body: z.strictObject({}),
      handle() {
        return { id: chats.open() }
      },
    }),
    route({
      name: 'GET /api/chats',
      query: listQuery,
      handle({ query: { after, limit } }) {
        const found = chats.list({ after, limit: limit + 1 })
        return { chats: found.slice(0, limit), more: found.length > limit }
      },
    }),
    { name: 'GET /api/chats/:id', handle: (request) => chats.get(idOf(request)) },
    route({
      name: 'POST /api/chats/:id/messages',
      body: message,
      handle(request, _, person) {
        const { text, key } = request.body
        chats.send(idOf(request), person, text, key)
        return {}
      },
    }),
    route({
      name: 'GET /api/chats/:id/export',
      handle(request, reply) {
        const markdown = chats.export(idOf(request))
        return reply.type('text/markdown; charset=utf-8').headers(INERT).send(markdown)
      },
    }),
    route({
      name: 'GET /api/chats/:id/files/*',
      async handle(request, reply) {
        const workspace = await chats.workspace(idOf(request))
        const bytes = await workspace.read(request.params['*'] ?? '')
        reply.type('application/octet-stream').header('content-disposition', 'attachment')
        return reply.headers(INERT).send(bytes)
      },
    }),
  ]
}
