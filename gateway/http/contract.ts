import type { IncomingMessage, ServerResponse } from 'node:http'
import type { WebSocket } from '@fastify/websocket'
import type { FastifyReply, FastifyRequest } from 'fastify'
import type { z } from 'zod'
import type { Person } from '../access/people.ts'

export type Socket = WebSocket

export type Request<Body = unknown, Query = unknown> = FastifyRequest<{
  Params: Record<string, string | undefined>
  Body: Body
  Querystring: Query
}>

/** A route's schemas check each request before it gets there, and describe it in OpenAPI. */
interface Description<Body, Query, Result> {
  /** Its method and path, such as `GET /api/chats/:id`. */
  name: `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}`
  summary?: string
  /**
   * JSON, or else bytes that the route reads from `request.raw`: an `application/octet-stream` with
   * `bytes`, and whatever type was sent with `any`.
   */
  body?: z.ZodType<Body> | 'bytes' | 'any'
  query?: z.ZodType<Query>
  /** The JSON that it answers with, or the media type of anything else. */
  returns?: z.ZodType<Result> | `${string}/${string}`
  /** Refuses all but owners. It ends the sentence "Only an owner can". */
  ownersOnly?: string
}

type Answer<Result> = NoInfer<Result> | Promise<NoInfer<Result>>

/**
 * An HTTP endpoint. Only someone who is signed in gets to `handle` and `socket`; anyone gets to
 * `serve`. Throw a `Refusal` to say no.
 */
export type Route<Body = unknown, Query = unknown, Result = unknown> = Description<
  Body,
  Query,
  Result
> &
  (
    | { handle(request: Request<Body, Query>, reply: FastifyReply, person: Person): Answer<Result> }
    | { serve(request: Request<Body, Query>, reply: FastifyReply): Answer<Result> }
    | {
        /** Checks the request, and returns what to do once the socket is open. */
        socket(
          request: Request<Body, Query>,
          person: Person,
        ): (socket: Socket, closed: AbortSignal) => Promise<void>
      }
  )

/**
 * Answers under host names that are not the app's. No route is served there, and the gate does not
 * stand before it: it decides for itself who gets in.
 */
export interface VirtualHost {
  name: string
  answersTo(hostname: string): boolean
  /** With `upgrading`, the visitor asks for a WebSocket, and `request.socket` may be taken over. */
  serve(request: IncomingMessage, response: ServerResponse, upgrading: boolean): void
}

/** Only gives a route's function the types of its schemas. */
export function route<Body, Query, Result>(described: Route<Body, Query, Result>): Route {
  return described
}

/** The `:id` in a route's path. */
export function idOf({ params }: Pick<Request, 'params'>): string {
  return params.id ?? ''
}

export function bearerOf({ headers }: Pick<Request, 'headers'>): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1]
}

/** Routes that refuse all but owners. */
export function ownerRoutes(deed: string, routes: Route[]): Route[] {
  return routes.map((each) => ({ ...each, ownersOnly: deed }))
}
