import { z } from 'zod'
import { ownerRoutes, Refusal, route, type Route } from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'
import { readOwn } from './own.ts'
import { spreadChange } from './spread.ts'
import { storedInstructions, storeInstructions } from './store.ts'

const MAX_CHARS = 100_000

export function instructionRoutes(kiro: Kiro): Route[] {
  const { host } = kiro
  return ownerRoutes('see and change Kiro’s instructions', [
    route({
      name: 'GET /api/kiro/instructions',
      summary: 'What Kiro is told in every chat, and what chats get from the user’s own ~/.kiro',
      returns: z.object({
        text: z.string(),
        own: z.array(z.object({ folder: z.string(), files: z.int() })),
        problem: z.string().optional(),
      }),
      async handle() {
        const { files, problem } = await readOwn(host)
        const folders = Map.groupBy(Object.keys(files), (path) => path.replace(/\/.*/, ''))
        const own = [...folders].map(([folder, paths]) => ({ folder, files: paths.length }))
        return { text: storedInstructions(host), own, problem }
      },
    }),
    route({
      name: 'PUT /api/kiro/instructions',
      summary: 'Replace the instructions. `was` is the text that the edit began from',
      body: z.object({ text: z.string().max(MAX_CHARS), was: z.string().optional() }),
      returns: z.object({ text: z.string() }),
      async handle({ body }, _reply, person) {
        if (body.was !== undefined && body.was !== storedInstructions(host)) {
          const message = 'The instructions have been changed elsewhere since you opened them.'
          throw new Refusal('conflict', message)
        }
        const text = body.text.toWellFormed().replace(/\r\n?/g, '\n').trim()
        storeInstructions(host, text)
        host.audit('instructions_saved', person)
        await spreadChange(kiro)
        return { text }
      },
    }),
  ])
}
