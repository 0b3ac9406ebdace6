import { z } from 'zod'
import { idOf, ownerRoutes, route, type Route } from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'
import { base, change, DEED, name } from './shapes.ts'

export function knowledgeRoutes(kiro: Kiro): Route[] {
  return ownerRoutes(DEED, [
    route({
      name: 'GET /api/chats/:id/kiro/knowledge',
      summary: "The chat's knowledge bases, and how far their indexing is. It starts Kiro",
      returns: z.object({ bases: z.array(base) }),
      async handle(request) {
        const { listBases } = await import('./bases.ts')
        return { bases: await listBases(kiro, idOf(request)) }
      },
    }),
    route({
      name: 'POST /api/chats/:id/kiro/knowledge',
      summary: 'Begins to index a folder',
      body: z.strictObject({ path: z.string().trim().min(1).max(4096), name: name.optional() }),
      returns: z.object({ name: z.string() }),
      async handle(request) {
        const { addBase } = await import('./bases.ts')
        return { name: await addBase(kiro, idOf(request), request.body.path, request.body.name) }
      },
    }),
    route({
      name: 'PATCH /api/chats/:id/kiro/knowledge',
      summary: 'Updates or removes a knowledge base, or cancels its indexing',
      body: z.strictObject({ name, change }),
      async handle(request) {
        const { changeBase } = await import('./bases.ts')
        await changeBase(kiro, idOf(request), request.body.name, request.body.change)
        return {}
      },
    }),
  ])
}
