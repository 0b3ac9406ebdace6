import { z } from 'zod'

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
export const hook = item.extend({
  id: z.string(),
  enabled: z.boolean(),
  trigger: text,
  matcher: text,
  command: text,
  prompt: text,
})
export const inventory = z.object({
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
