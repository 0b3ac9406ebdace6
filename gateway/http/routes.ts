import { z } from 'zod'
import type { Agents } from '../agent/agents.ts'
import type { Registry } from '../plugin/registry.ts'
import { route, type Route } from './contract.ts'
import type { Gate } from './gate.ts'
import { describeApi } from './openapi.ts'

/** The routes that the gateway has with no plugin at all. */
export function coreRoutes(
  gate: Gate,
  problem: Agents['problem'],
  routes: Registry<Route>,
): Route[] {
  return [
    route({
      name: 'GET /healthz',
      summary: 'Answers while the gateway is alive',
      returns: z.object({ ok: z.boolean() }),
      serve: () => ({ ok: true }),
    }),
    route({
      name: 'GET /readyz',
      summary: 'Whether the default agent could run a turn. If not, the status is 503',
      returns: z.object({ ok: z.boolean(), reason: z.string().optional() }),
      async serve(_, reply) {
        const reason = await problem()
        reply.code(reason ? 503 : 200)
        return { ok: !reason, reason }
      },
    }),
    route({
      name: 'GET /api/openapi.json',
      summary: 'This description',
      returns: 'application/json',
      handle: () => describeApi(routes.all()),
    }),
    route({
      name: 'POST /api/sign-in',
      summary: 'Turns the code of a one-time link into a cookie',
      body: z.object({ code: z.string() }),
      serve(request, reply) {
        gate.signIn(request, reply, request.body.code)
        return {}
      },
    }),
    route({
      name: 'POST /api/pairing',
      summary: "How far this browser's pairing is. With `renew` it gets a code if it has none",
      body: z.object({ renew: z.boolean() }),
      returns: z.object({
        signedIn: z.boolean(),
        code: z.string().optional(),
        leftMs: z.number().optional(),
      }),
      serve: (request, reply) => gate.pair(request, reply, request.body.renew),
    }),
    route({
      name: 'POST /api/sign-out',
      summary: 'Ends this cookie, and closes its sockets with code 4401',
      handle(request, reply) {
        gate.signOut(request, reply)
        return {}
      },
    }),
  ]
}
