// A plugin for what the demo agent cannot produce: an agent that plays scenes, and a choice card.
import { join } from 'node:path'
import { z } from 'zod'

export default {
  name: 'scripted',
  settings: z.object({}),
  setup(host) {
    host.add('agent', {
      name: 'scripted',
      label: 'Scripted agent',
      program: () => ({
        command: process.execPath,
        args: [join(import.meta.dirname, 'agent.js')],
        readable: [import.meta.dirname],
      }),
      config: ['hooks.json'],
      // Plain ACP has no words for credits, live output, exit codes or a call's parent.
      dialect: () => ({
        translate: (method, params, plain) =>
          method === '_scripted/event' ? [params] : plain(params),
        quota: async () => ({
          plan: 'Scripted plan',
          meters: [{ name: 'Credits', used: 250, limit: 1000 }],
        }),
      }),
    })
    host.add('command', {
      name: 'pick',
      summary: 'Raise a choice card',
      async run(call) {
        await host.cards.ask(call.chat(), {
          kind: 'choice',
          title: 'Where should the retry limit live?',
          typed: true,
          choices: [
            { id: 'env', label: 'In the environment', description: 'Each deployment sets its own' },
            { id: 'code', label: 'In the code', description: 'One value everywhere' },
          ],
        })
      },
    })
  },
}
