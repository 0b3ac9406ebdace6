import { z } from 'zod'
import {
  definePlugin,
  idOf,
  ownerRoutes,
  patchShape,
  route,
  shownChange,
  shownPatch,
} from '../../gateway/api.ts'

const LISTED_FILES = 5000

const version = z.string().describe('The id of its content, or empty where there is no file')
const file = z.object({
  path: z.string(),
  change: z.enum(['added', 'changed', 'deleted', 'renamed']),
  from: z.string().optional(),
  added: z.number(),
  removed: z.number(),
  before: version,
  after: version,
})

/** Shows a chat's changes. The comments on them are the browser's, until it sends them as a prompt. */
export default definePlugin({
  name: 'review',
  settings: z.object({}),
  setup(host) {
    host.add('panel', { name: 'review', label: 'Review' })
    const routes = [
      route({
        name: 'GET /api/chats/:id/review',
        summary: 'The files that a turn changed, or else the whole chat',
        query: z.object({ turn: z.coerce.number().int().positive().optional() }),
        returns: z.object({
          turns: z.array(z.object({ number: z.number(), title: z.string() })),
          files: z.array(file),
          fileCount: z.number(),
        }),
        async handle(request) {
          const files = await host.work.changes(idOf(request), request.query.turn)
          return {
            turns: host.work.turns(idOf(request)),
            files: files.slice(0, LISTED_FILES).map(shownChange),
            fileCount: files.length,
          }
        },
      }),
      route({
        name: 'GET /api/chats/:id/review/patch',
        summary: 'The lines that differ between two versions of a file',
        query: z.object({ before: version.default(''), after: version.default('') }),
        returns: patchShape,
        async handle(request) {
          const { query } = request
          if (!query.before && !query.after) return { patch: '', binary: false, cut: false }
          return shownPatch(await host.work.patch(idOf(request), query))
        },
      }),
    ]
    for (const each of ownerRoutes('review changes', routes)) host.add('route', each)
  },
})
