import { z } from 'zod'
import { idOf, route, type Route } from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'
import { writeOrder } from './order.ts'
import { order, recipe, run, step, type PastRun, type Recipe } from './shapes.ts'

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
