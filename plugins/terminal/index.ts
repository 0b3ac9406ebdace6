import { once } from 'node:events'
import { z } from 'zod'
import {
  idOf,
  definePlugin,
  ownerRoutes,
  route,
  type Host,
  type Request,
  type Route,
} from '../../gateway/api.ts'
import { Terminals } from './terminals.ts'
import { size } from './viewer.ts'

const tab = z.object({ id: z.string(), number: z.number() })

/** Shells in a chat's workspace, which outlast the pages that show them. */
export default definePlugin({
  name: 'terminal',
  settings: z.object({}),
  setup(host) {
    host.add('panel', { name: 'terminal', label: 'Terminal' })
    for (const each of ownerRoutes('use a terminal', routes(host))) host.add('route', each)
  },
})

function routes(host: Host): Route[] {
  const terminals = new Terminals(host)
  const chatOf = (request: Request): string => host.chats.get(idOf(request)).id
  return [
    route({
      name: 'GET /api/chats/:id/terminals',
      summary: "The chat's terminals",
      returns: z.object({ terminals: z.array(tab) }),
      handle: (request) => ({ terminals: terminals.of(chatOf(request)) }),
    }),
    route({
      name: 'GET /api/chats/:id/terminals/events',
      summary: "The chat's terminals, now and whenever one opens or ends",
      socket(request) {
        const chat = chatOf(request)
        return async (socket, closed) => {
          const tell = (changed: string): void => {
            if (changed === chat) socket.send(JSON.stringify({ terminals: terminals.of(chat) }))
          }
          tell(chat)
          terminals.on('change', tell)
          await once(closed, 'abort')
          terminals.off('change', tell)
        }
      },
    }),
    route({
      name: 'POST /api/chats/:id/terminals',
      summary: "Starts a shell in the chat's workspace",
      body: size,
      returns: tab,
      handle: (request, _, person) => terminals.open(chatOf(request), request.body, person),
    }),
    route({
      name: 'GET /api/chats/:id/terminals/:terminal',
      summary: "A terminal's screen and then its output. It takes keys: see docs/terminal.md",
      socket(request, person) {
        const open = terminals.get(chatOf(request), request.params.terminal)
        return async (socket, closed) => {
          const stop = terminals.show(open, socket, person)
          await once(closed, 'abort')
          stop()
        }
      },
    }),
    route({
      name: 'DELETE /api/chats/:id/terminals/:terminal',
      summary: 'Ends a terminal, and all that runs on it',
      async handle(request, _, person) {
        await terminals.close(terminals.get(chatOf(request), request.params.terminal), person)
        return {}
      },
    }),
  ]
}
