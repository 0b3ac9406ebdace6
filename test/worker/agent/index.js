// A plugin that adds the agents `first`, `second` and `third`, which all run agent.mjs.
// Their quotas are in the JSON file that POSTERN_SCRIPTED_QUOTAS names: `{ first: 99 }` of 100.
// Each also has a meter that is untouched, and a bonus that is used up.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'

const OTHERS = [
  { name: 'Requests', used: 0, limit: 50 },
  { name: 'Welcome', used: 20, limit: 20, bonus: true },
]

export default {
  name: 'scripted',
  settings: z.object({ quotas: z.string().optional() }),
  setup(host, { quotas }) {
    for (const name of ['first', 'second', 'third']) {
      const used = () => JSON.parse(readFileSync(quotas, 'utf8'))[name] ?? 0
      host.add('agent', {
        name,
        label: name,
        program: () => ({
          command: process.execPath,
          args: [join(import.meta.dirname, 'agent.mjs'), name],
          readable: [import.meta.dirname],
        }),
        dialect: () => ({
          translate: (method, params, plain) =>
            method === '_spent' ? [{ type: 'usage', credits: 1.5 }] : plain(params),
          quota: async () =>
            quotas && {
              plan: name,
              meters: [{ name: 'Credits', used: used(), limit: 100 }, ...OTHERS],
            },
        }),
      })
    }
  },
}
