import { z } from 'zod'
import { idOf, ownerRoutes, route, type Route } from '../../../gateway/api.ts'
import type { Context } from '../context.ts'

const text = z.string().optional()
const item = z.object({ name: z.string(), path: z.string(), problem: text })
const document = item.extend({
  description: text,
  fields: z.array(z.object({ key: z.string(), value: z.string() })),
})
const task = z.object({
  text: z.string(),
  status: z.enum(['pending', 'in_progress', 'completed']),
  nested: z.boolean(),
  optional: z.boolean(),
})
const spec = item.extend({ files: z.array(z.string()), tasks: z.array(task) })
const hook = item.extend({
  id: z.string(),
  enabled: z.boolean(),
  trigger: text,
  matcher: text,
  command: text,
  prompt: text,
})
const inventory = z.object({
  steering: z.array(document),
  skills: z.array(document),
  agents: z.array(document),
  specs: z.array(spec),
  hooks: z.array(hook),
})

export type Document = z.infer<typeof document>
export type Spec = z.infer<typeof spec>
export type ShownHook = z.infer<typeof hook>
export type Inventory = z.infer<typeof inventory>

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
