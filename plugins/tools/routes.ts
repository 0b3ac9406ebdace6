import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { route, type Route } from '../../gateway/api.ts'
import type { Desk } from './desk.ts'
import { listing, match } from './shapes.ts'

/** An installer can print thousands of lines a second. */
const EVERY_MS = 100
const text = z.string().max(300)
const named = z.object({ tool: text })

export function toolRoutes(desk: () => Promise<Desk>): Route[] {
  async function after(change: (desk: Desk) => unknown): Promise<z.infer<typeof listing>> {
    await change(await desk())
    return (await desk()).listing()
  }

  return [
    route({
      name: 'GET /api/tools',
      summary: 'The tools that are installed or on their way, and the language servers',
      returns: listing,
      handle: async () => (await desk()).listing(),
    }),
    route({
      name: 'GET /api/tools/events',
      summary: 'The same, now and after each change',
      socket: () => async (socket, closed) => {
        const tools = await desk()
        while (!closed.aborted) {
          const changed = once(tools, 'change', { signal: closed }).catch(() => undefined)
          socket.send(JSON.stringify(tools.listing()))
          await changed
          await sleep(EVERY_MS)
        }
      },
    }),
    // These two fetch and run programs, which following a link must never do.
    route({
      name: 'POST /api/tools/search',
      summary: "Searches mise's list of tools",
      body: z.object({ words: text }),
      returns: z.object({ matches: z.array(match) }),
      handle: async ({ body }) => ({ matches: await (await desk()).mise.search(body.words) }),
    }),
    route({
      name: 'POST /api/tools/versions',
      summary: "A tool's versions, the newest first",
      body: named,
      returns: z.object({ versions: z.array(z.string()) }),
      handle: async ({ body }) => ({ versions: await (await desk()).mise.versions(body.tool) }),
    }),
    route({
      name: 'POST /api/tools/install',
      summary: 'Installs, updates or pins a tool in the background, such as node@22 or apt:tree',
      body: named,
      returns: listing,
      handle: ({ body }, _, person) => after((tools) => tools.install(body.tool, person)),
    }),
    route({
      name: 'POST /api/tools/remove',
      summary: 'Removes a tool in the background',
      body: named,
      returns: listing,
      handle: ({ body }, _, person) => after((tools) => tools.remove(body.tool, person)),
    }),
    route({
      name: 'POST /api/tools/cancel',
      summary: "Cancels a tool's order, or forgets that it failed",
      body: named,
      returns: listing,
      handle: ({ body }, _, person) => after((tools) => tools.cancel(body.tool, person)),
    }),
    route({
      name: 'POST /api/tools/language-servers',
      summary: 'Turns a language server on, installing it if need be, or off',
      body: z.object({ language: text, enabled: z.boolean() }),
      returns: listing,
      handle: ({ body }, _, person) =>
        after((tools) => tools.enable(body.language, body.enabled, person)),
    }),
  ]
}
