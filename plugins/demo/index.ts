import { join } from 'node:path'
import { z } from 'zod'
import { definePlugin } from '../../gateway/api.ts'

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
    })
  },
})
