import { z } from 'zod'
import { ownerRoutes, parseRequest, type Host, type Route } from '../../gateway/api.ts'

const span = z.object({ days: z.coerce.number().int().min(1).max(366).default(30) })
const limit = z.number().min(0).optional()
const limits = z.strictObject({
  chatCredits: limit,
  personCredits: limit,
  dayCredits: limit,
  turnMinutes: limit,
})

export function usageRoutes({ usage }: Host): Route[] {
  return ownerRoutes('see the spend or change its limits', {
    'GET /api/usage': (request) => usage.report(parseRequest(span, request.query).days),
    'GET /api/usage/quota': async () => ({ quota: (await usage.quota()) ?? null }),
    'PUT /api/usage/limits'(request, owner) {
      usage.setLimits(parseRequest(limits, request.body), owner)
      return {}
    },
  })
}
