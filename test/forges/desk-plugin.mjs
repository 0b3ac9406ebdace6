// Lets a test call `host.forges` as a plugin does.
import { z } from 'zod'

export default {
  name: 'desk',
  settings: z.object({}),
  setup(host) {
    host.add('route', {
      name: 'POST /api/desk',
      body: z.any(),
      handle: async ({ body }) => ({ result: await host.forges[body.name](...body.args) }),
    })
  },
}
