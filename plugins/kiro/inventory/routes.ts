import { z } from 'zod'
import { idOf, ownerRoutes, route, type Route } from '../../../gateway/api.ts'
import type { Context } from '../context.ts'
import { hook, inventory } from './shapes.ts'

export function inventoryRoutes(context: Context): Route[] {
  return ownerRoutes('see or change Kiro’s set-up', [
    route({
      name: 'GET /api/chats/:id/kiro/inventory',
      summary: "What the .kiro folders of the chat's project and home hold",
      returns: inventory,
      async handle(request) {
        const { readInventory } = await import('./inventory.ts')
        return readInventory(context.host, idOf(request))
      },
    }),
    route({
      name: 'PATCH /api/chats/:id/kiro/hooks',
      summary: 'Switches a hook on or off, in this chat',
      body: z.strictObject({ id: z.string(), enabled: z.boolean() }),
      returns: hook,
      async handle(request, _, by) {
        const { id: wanted, enabled } = request.body
        const { switchHook } = await import('./inventory.ts')
        return switchHook(context.host, idOf(request), { wanted, enabled, by })
      },
    }),
  ])
}
