import { z } from 'zod'
import { ownerRoutes, route, type Host, type Route } from '../../gateway/api.ts'
import { partly } from './shapes.ts'

const span = z.object({ days: z.coerce.number().int().min(1).max(366).default(30) })
const limit = z.number().min(0).optional()
const limits = z.strictObject({
  chatCredits: limit,
  personCredits: limit,
  dayCredits: limit,
  turnMinutes: limit,
})

const report = partly('gateway/budget/contract.ts', {
  days: z.array(z.object({ day: z.string(), credits: z.number(), turns: z.number() })),
  limits,
})
const quota = partly('gateway/budget/contract.ts', { plan: z.string() })

export function usageRoutes({ usage }: Host): Route[] {
  return ownerRoutes('see the spend or change its limits', [
    route({
      name: 'GET /api/usage',
      summary: 'Credits by day, person and chat, with the limits',
      query: span,
      returns: report,
      handle: ({ query }) => usage.report(query.days),
    }),
    route({
      name: 'GET /api/usage/quota',
      summary: "The quota of the agent's account. It may have to start the agent",
      returns: z.object({ quota: quota.nullable() }),
      handle: async () => ({ quota: (await usage.quota()) ?? null }),
    }),
    route({
      name: 'PUT /api/usage/limits',
      summary: 'Changes limits. Zero means none. 409 for one that the environment sets',
      body: limits,
      handle({ body }, _, owner) {
        usage.setLimits(body, owner)
        return {}
      },
    }),
  ])
}
