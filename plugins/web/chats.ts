import { z } from 'zod'
import { idOf, route, type Host, type Route } from '../../gateway/api.ts'
import { chat } from './shapes.ts'

const listing = z.strictObject({
  title: z.string().trim().min(1).max(1000).optional(),
  pinned: z.boolean().optional(),
  archived: z.boolean().optional(),
  unread: z.boolean().optional(),
})
const hit = z.object({
  chat: z.string(),
  title: z.string().nullable(),
  seq: z.number(),
  at: z.number(),
  author: z.string(),
  excerpt: z.string(),
})

/** The list of chats, and finding one in it. */
const oneChat = chat.extend({ seq: z.number(), project: z.string().nullable() })

export function chatRoutes({ chats }: Host): Route[] {
  return [
    route({
      name: 'POST /api/chats',
      summary: 'Begins a chat',
      body: z.strictObject({}),
      returns: z.object({ id: z.string() }),
      handle: () => ({ id: chats.open() }),
    }),
    route({
      name: 'GET /api/chats',
      summary: "Every channel's chats: the pinned first, then the latest active",
      query: z.object({
        after: z.string().optional().describe('The id of the last chat of the page before'),
        archived: z.stringbool().optional(),
        limit: z.coerce.number().int().min(1).max(1000).default(200),
      }),
      returns: z.object({ chats: z.array(chat), more: z.boolean() }),
      handle({ query: { limit, ...filter } }) {
        const found = chats.list({ ...filter, limit: limit + 1 })
        return { chats: found.slice(0, limit), more: found.length > limit }
      },
    }),
    route({
      name: 'GET /api/chats/:id',
      summary: 'One chat, with the number of its latest event',
      returns: oneChat,
      handle: (request) => chats.get(idOf(request)),
    }),
    route({
      name: 'PATCH /api/chats/:id',
      summary: 'Renames, pins or archives a chat, or marks it as read',
      ownersOnly: 'change how a chat is listed',
      body: listing,
      returns: oneChat,
      handle(request) {
        chats.change(idOf(request), request.body)
        return chats.get(idOf(request))
      },
    }),
    route({
      name: 'DELETE /api/chats/:id',
      summary: 'Deletes a chat with its workspace. 409 if it is `unapplied`, unless that is forced',
      ownersOnly: 'delete a chat',
      query: z.object({ force: z.stringbool().optional() }),
      async handle(request, _, owner) {
        await chats.remove(idOf(request), owner, request.query.force ?? false)
        return {}
      },
    }),
    route({
      name: 'GET /api/search',
      summary: 'The chats with these words in their title, and the latest messages that have them',
      ownersOnly: 'search every chat',
      query: z.object({
        words: z.string().trim().min(1).max(1000),
        limit: z.coerce.number().int().min(1).max(200).default(30),
      }),
      returns: z.object({ chats: z.array(chat), hits: z.array(hit) }),
      handle: ({ query }) => chats.search(query.words, query.limit),
    }),
  ]
}
