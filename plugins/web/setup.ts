import { z } from 'zod'
import { ownerRoutes, route, type Host, type Route } from '../../gateway/api.ts'
import { partly } from './shapes.ts'

const step = { name: z.string(), title: z.string(), state: z.string(), summary: z.string() }
const steps = z.object({ steps: z.array(partly('gateway/setup/contract.ts', step)) })

export function setupRoutes({ setup }: Host): Route[] {
  return ownerRoutes('set Postern up', [
    route({
      name: 'GET /api/setup',
      summary: 'How each step of the set-up page stands, with its actions',
      returns: steps,
      handle: async () => ({ steps: await setup.steps() }),
    }),
    route({
      name: 'POST /api/setup/:step',
      summary: "Takes one of a step's actions",
      body: z.strictObject({
        action: z.string(),
        values: z.record(z.string(), z.string().max(10_000)).default({}),
      }),
      returns: steps,
      async handle({ params, body }, _, owner) {
        await setup.act(params.step ?? '', body.action, body.values, owner)
        return { steps: await setup.steps() }
      },
    }),
  ])
}
