import type { WebSocket } from '@fastify/websocket'
import type { FastifyReply, FastifyRequest } from 'fastify'
import type { Person } from '../access/people.ts'

export type Socket = WebSocket

export type Request = FastifyRequest<{
  Params: Record<string, string | undefined>
  Querystring: Record<string, string | undefined>
}>

/**
 * An HTTP endpoint. `name` is its method and path, such as `GET /api/chats/:id`. Only someone who
 * is signed in gets to `handle` and `socket`; anyone gets to `serve`. Throw a `Refusal` to say no.
 */
export type Route = { name: `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}` } & (
  | { handle(request: Request, reply: FastifyReply, person: Person): unknown }
  | { serve(request: Request, reply: FastifyReply): unknown }
  | {
      /** Checks the request, and returns what to do once the socket is open. */
      socket(
        request: Request,
        person: Person,
      ): (socket: Socket, closed: AbortSignal) => Promise<void>
    }
)
