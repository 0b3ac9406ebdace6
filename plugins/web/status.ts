import { z } from 'zod'
import { route, type Host, type Route } from '../../gateway/api.ts'
import { author } from './shapes.ts'

const status = z.object({
  agent: z.string(),
  ready: z.boolean(),
  confinement: z.string(),
  problems: z.array(z.string()),
  agents: z.array(z.object({ name: z.string(), label: z.string() })),
  panels: z.array(z.object({ name: z.string(), label: z.string() })),
  commands: z.array(
    z.object({ name: z.string(), usage: z.string().optional(), summary: z.string() }),
  ),
})

export function statusRoutes(host: Host): Route[] {
  return [
    route({
      name: 'GET /api/me',
      summary: 'Who is signed in',
      returns: author.extend({ role: z.string() }),
      handle: (_request, _reply, person) => person,
    }),
    route({
      name: 'GET /api/status',
      summary: 'The agents, the confinement, current problems and the commands',
      returns: status,
      handle: async () => ({
        ...(await host.status()),
        agents: host.items('agent').map(({ name, label }) => ({ name, label })),
        panels: host.items('panel'),
        commands: host
          .items('command')
          .map(({ name, usage, summary }) => ({ name, usage, summary })),
      }),
    }),
  ]
}
