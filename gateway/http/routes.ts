import { z } from 'zod'
import type { Agents } from '../agent/agents.ts'
import type { Route } from './contract.ts'
import type { Gate } from './gate.ts'
import { parseRequest } from './parse.ts'

/** The routes that the gateway has with no plugin at all. */
export function coreRoutes(gate: Gate, agents: Agents): Route[] {
  return [
    { name: 'GET /healthz', serve: () => ({ ok: true }) },
    {
      name: 'GET /readyz',
      async serve(_, reply) {
        const reason = await agents.problem()
        return reply.code(reason ? 503 : 200).send({ ok: !reason, reason })
      },
    },
    {
      name: 'POST /api/sign-in',
      serve(request, reply) {
        const { code } = parseRequest(z.object({ code: z.string() }), request.body)
        gate.signIn(request, reply, code)
        return {}
      },
    },
    {
      name: 'POST /api/pairing',
      serve(request, reply) {
        const { renew } = parseRequest(z.object({ renew: z.boolean() }), request.body)
        return gate.pair(request, reply, renew)
      },
    },
    {
      name: 'POST /api/sign-out',
      handle(request, reply) {
        gate.signOut(request, reply)
        return {}
      },
    },
  ]
}
