import { z } from 'zod'
import { idOf, route, type Host, type Route } from '../../gateway/api.ts'
import { Paths } from './paths.ts'
import { INERT } from './shapes.ts'

/** What goes into a chat's workspace, and comes out of it. */
export function fileRoutes({ chats }: Host): Route[] {
  const paths = new Paths()
  return [
    route({
      name: 'POST /api/chats/:id/attachments',
      summary: 'Puts a file of at most 100 MB in the workspace. Send its id with a message',
      query: z.object({ name: z.string().min(1).max(1000) }),
      body: 'bytes',
      returns: z.object({ id: z.string(), name: z.string(), bytes: z.number() }),
      async handle(request, reply) {
        const { query, headers, raw } = request
        // Left open, so that a refusal can still be sent on it.
        const content = raw.iterator({ destroyOnReturn: false })
        const bytes = Number(headers['content-length'] ?? 0)
        try {
          return await chats.upload(idOf(request), { name: query.name, bytes, content })
        } finally {
          if (!raw.complete) reply.header('connection', 'close')
        }
      },
    }),
    route({
      name: 'DELETE /api/chats/:id/attachments/:file',
      summary: 'Removes an attachment from the workspace',
      async handle(request) {
        await chats.discardUpload(idOf(request), request.params.file ?? '')
        return {}
      },
    }),
    route({
      name: 'GET /api/chats/:id/paths',
      summary: "The workspace's files whose paths are most like some letters",
      query: z.object({ like: z.string().max(200).default('') }),
      returns: z.object({ paths: z.array(z.string()) }),
      handle: async (request) => ({
        paths: await paths.like(await chats.workspace(idOf(request)), request.query.like),
      }),
    }),
    route({
      name: 'GET /api/chats/:id/files/*',
      summary: 'The bytes of a file in the workspace. 403 if the path or a link leads outside',
      returns: 'application/octet-stream',
      async handle(request, reply) {
        const workspace = await chats.workspace(idOf(request))
        const bytes = await workspace.read(request.params['*'] ?? '')
        reply.type('application/octet-stream').header('content-disposition', 'attachment')
        return reply.headers(INERT).send(bytes)
      },
    }),
  ]
}
