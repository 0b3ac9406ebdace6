import { z } from 'zod'
import { parseRequest, requireOwner, type Host, type Route } from '../../gateway/api.ts'

const act = z.strictObject({
  action: z.string(),
  values: z.record(z.string(), z.string().max(10_000)).default({}),
})

export function setupRoutes({ setup }: Host): Route[] {
  return [
    {
      name: 'GET /api/setup',
      async handle(_request, _reply, person) {
        requireOwner(person, 'set Postern up')
        return { steps: await setup.steps() }
      },
    },
    {
      name: 'POST /api/setup/:step',
      async handle(request, _, person) {
        const { action, values } = parseRequest(act, request.body)
        await setup.act(request.params.step ?? '', action, values, person)
        return { steps: await setup.steps() }
      },
    },
  ]
}
