import { z } from 'zod'
import { idOf, route, type Route } from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'
import { CONTROLS, writeOrder } from './order.ts'

const recipe = z.object({
  name: z.string(),
  description: z.string().optional(),
  builtIn: z.boolean(),
  inputs: z.array(z.object({ name: z.string(), required: z.boolean() })),
  problem: z.string().optional(),
})
const run = z.object({
  id: z.string(),
  name: z.string(),
  /** running, paused, interrupted, completed, failed or aborted. */
  status: z.string(),
  startedAt: z.number(),
})
const step = z.object({ name: z.string(), status: z.string(), note: z.string().optional() })
const order = z.union([
  z.strictObject({
    verb: z.literal('run'),
    name: z.string().min(1),
    inputs: z.record(z.string().regex(/^[\w.-]{1,64}$/), z.string()).default({}),
  }),
  z.strictObject({ verb: z.enum(CONTROLS), id: z.string().regex(/^[\w-]+$/) }),
])

export type Recipe = z.infer<typeof recipe>
export type PastRun = z.infer<typeof run>
export type Step = z.infer<typeof step>

export async function readWorkflows(
  kiro: Kiro,
  chat: string,
): Promise<{ recipes: Recipe[]; runs: PastRun[] }> {
  const { listRecipes, listRuns } = await import('./history.ts')
  return kiro.processes.inChat(chat, async (peer) => {
    const [recipes, runs] = await Promise.all([listRecipes(peer), listRuns(peer)])
    return { recipes, runs }
  })
}

export function workflowRoutes(kiro: Kiro): Route[] {
  return [
    route({
      name: 'GET /api/chats/:id/kiro/workflows',
      summary: 'The workflows that the chat can run, and its runs so far. It starts Kiro',
      returns: z.object({ recipes: z.array(recipe), runs: z.array(run) }),
      handle: (request) => readWorkflows(kiro, idOf(request)),
    }),
    route({
      name: 'GET /api/chats/:id/kiro/workflows/:run',
      summary: 'The steps of a run',
      returns: z.object({ steps: z.array(step) }),
      async handle(request) {
        const { listSteps } = await import('./history.ts')
        const { run: id = '' } = request.params
        return { steps: await kiro.processes.inChat(idOf(request), (peer) => listSteps(peer, id)) }
      },
    }),
    route({
      name: 'POST /api/chats/:id/kiro/workflows',
      summary: 'Sends the chat the /workflow command that launches or controls a run',
      body: order,
      handle(request, _, person) {
        kiro.host.chats.send(idOf(request), person, writeOrder(request.body))
        return {}
      },
    }),
  ]
}
