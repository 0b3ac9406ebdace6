import { Readable } from 'node:stream'
import { z } from 'zod'
import {
  idOf,
  route,
  UPLOADS,
  type ChatDesk,
  type ChatSummary,
  type Host,
  type Request,
  type Route,
} from '../../gateway/api.ts'
import { INERT, partly } from './shapes.ts'

const later = z.boolean().optional().describe('Wait for a turn of its own')
const message = z.strictObject({
  text: z.string(),
  key: z
    .string()
    .min(1)
    .max(100)
    .optional()
    .describe('Sending it again within a week does nothing'),
  files: z
    .array(z.string().max(200))
    .max(UPLOADS.files)
    .optional()
    .describe('The ids of attachments'),
  later,
})
const page = z.object({
  after: z.number(),
  transcript: partly('gateway/chat/transcript.ts', { seq: z.number() }),
})

/** Writing to a chat, and reading it. */
export function messageRoutes({ chats }: Host): Route[] {
  return [
    route({
      name: 'POST /api/chats/:id/messages',
      summary: 'Sends a prompt or a command, and answers once it is stored',
      body: message,
      handle(request, _, person) {
        const { text, ...sending } = request.body
        chats.send(idOf(request), person, text, sending)
        return {}
      },
    }),
    route({
      name: 'PATCH /api/chats/:id/queue/:seq',
      summary: 'Changes a message that waits. 409 once the agent has it',
      body: z.strictObject({ text: z.string().optional(), later }),
      handle(request, _, person) {
        chats.edit(idOf(request), seqOf(request), request.body, person)
        return {}
      },
    }),
    route({
      name: 'DELETE /api/chats/:id/queue/:seq',
      summary: 'Withdraws a message that waits. 409 once the agent has it',
      handle(request, _, person) {
        chats.withdraw(idOf(request), seqOf(request), person)
        return {}
      },
    }),
    route({
      name: 'POST /api/chats/:id/wake',
      summary: "Starts the chat's agent, which then reports its options and commands",
      async handle(request) {
        await chats.wake(idOf(request))
        return {}
      },
    }),
    route({
      name: 'POST /api/chats/:id/warm',
      summary: 'Begins to resume a dormant chat, if a slot is free, and answers at once',
      handle(request) {
        chats.warm(idOf(request))
        return {}
      },
    }),
    route({
      name: 'GET /api/chats/:id/transcript',
      summary: 'The last turns, folded. For those before them, give `after` as `upTo`',
      query: z.object({
        turns: z.coerce.number().int().min(1).max(200).default(10),
        upTo: z.coerce.number().int().min(0).optional(),
      }),
      returns: page,
      handle: (request) => chats.page(idOf(request), request.query.turns, request.query.upTo),
    }),
    route({
      name: 'GET /api/chats/:id/export',
      summary: 'The whole chat, as Markdown or as JSON with every event',
      query: z.object({ format: z.enum(['markdown', 'json']).default('markdown') }),
      returns: 'text/markdown',
      handle(request, reply) {
        const id = idOf(request)
        const [type, content] =
          request.query.format === 'json'
            ? ['application/json', Readable.from(asJson(chats, chats.get(id)))]
            : ['text/markdown', chats.export(id)]
        return reply.type(`${type}; charset=utf-8`).headers(INERT).send(content)
      },
    }),
  ]
}

function seqOf(request: Request): number {
  return Number(request.params.seq)
}

/** An event at a time, since a journal can be longer than a string. */
function* asJson(chats: ChatDesk, chat: ChatSummary): Generator<string> {
  yield `{"chat":${JSON.stringify(chat)},"events":[`
  for (const event of chats.read(chat.id))
    yield `${event.seq > 1 ? ',' : ''}\n${JSON.stringify(event)}`
  yield '\n]}\n'
}
