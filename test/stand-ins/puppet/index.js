// A plugin that adds the agent `puppet`. POSTERN_PUPPET_LOAD makes its session/load misbehave.
import { join } from 'node:path'
import { z } from 'zod'

export default {
  name: 'puppet',
  settings: z.object({
    load: z.enum(['works', 'fails', 'hangs']).default('works'),
    greeting: z.string().default('hello'),
  }),
  setup(host, { load, greeting }) {
    host.add('agent', {
      name: 'puppet',
      label: 'Puppet',
      program: () => ({
        command: process.execPath,
        args: [join(import.meta.dirname, 'agent.mjs'), load, greeting],
        readable: [import.meta.dirname],
      }),
    })
  },
}
