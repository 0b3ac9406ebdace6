import { z } from 'zod'
import { ownerRoutes, parseRequest, type Host, type Route } from '../../gateway/api.ts'

const act = z.strictObject({
  action: z.string(),
  values: z.record(z.string(), z.string().max(10_000)).default({}),
})

export function setupRoutes({ setup }: Host): Route[] {
  return ownerRoutes('set Postern up', {
    'GET /api/setup': async () => ({ steps: await setup.steps() }),
    async 'POST /api/setup/:step'(request, owner) {
      const { action, values } = parseRequest(act, request.body)
      await setup.act(request.params.step ?? '', action, values, owner)
      return { steps: await setup.steps() }
    },
  })
}
