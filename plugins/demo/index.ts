import { join } from 'node:path'
import { z } from 'zod'
import { asNumber, definePlugin, type Dialect } from '../../gateway/api.ts'

const dialect: Dialect = {
  // ACP has no word for credits.
  translate: (method, params, plain) =>
    method === '_demo/credits'
      ? [{ type: 'usage', credits: asNumber(params.credits) }]
      : plain(params),
  gaps: () => [],
}

export default definePlugin({
  name: 'demo',
  settings: z.object({}),
  setup(host) {
    host.add('agent', {
      name: 'demo',
      label: 'Demo agent (no model)',
      program: ({ home }) => ({
        command: process.execPath,
        args: [join(import.meta.dirname, 'demo-agent.js'), home],
        // Node reads the package.json above the bundle to learn that it is a module.
        readable: [import.meta.dirname, join(import.meta.dirname, '../../package.json')],
      }),
      dialect: () => dialect,
    })
  },
})
