import { z } from 'zod'
import {
  idOf,
  ownerRoutes,
  route,
  type Person,
  type Request,
  type Route,
} from '../../../gateway/api.ts'
import type { Kiro } from '../kiro.ts'
import { listSchema, type ServerList } from './contract.ts'
import type { ServerDesk } from './desk.ts'

const textSchema = z.object({ text: z.string() })

export function serverRoutes(kiro: Kiro): Route[] {
  const desk = async (): Promise<ServerDesk> => (await import('./desk.ts')).deskOf(kiro)

  /** For a route that does something to one server, and answers with the list. */
  function listing<Body>(
    work: (desk: ServerDesk, name: string, by: Person, body: Body) => Promise<unknown>,
  ): (request: Request<Body>, reply: unknown, by: Person) => Promise<ServerList> {
    return async (request, _reply, by) => {
      await work(await desk(), idOf(request), by, request.body as Body)
      return (await desk()).list()
    }
  }

  return ownerRoutes('see and change Kiro’s servers', [
    route({
      name: 'GET /api/kiro/servers',
      summary: 'The MCP servers that every chat gets, without their secrets',
      returns: listSchema,
      handle: async () => (await desk()).list(),
    }),
    route({
      name: 'POST /api/kiro/servers/watch',
      summary: 'The same, and has Kiro try them for the next minute. Ask again for its findings',
      returns: listSchema,
      handle: async () => (await desk()).list(true),
    }),
    route({
      name: 'POST /api/kiro/servers',
      summary: 'Add the servers in a README’s JSON',
      body: z.object({ text: z.string(), name: z.string().trim().optional() }),
      returns: z.object({ added: z.array(z.string()) }),
      handle: async ({ body }, _reply, by) => ({
        added: await (await desk()).add(body.text, body.name, by),
      }),
    }),
    route({
      name: 'PUT /api/kiro/servers/:id',
      summary: 'Replace a server’s entry. Secrets that are left hidden are kept',
      body: z.object({ entry: z.record(z.string(), z.unknown()) }),
      returns: listSchema,
      handle: listing((servers, name, by, { entry }) => servers.edit(name, entry, by)),
    }),
    route({
      name: 'PATCH /api/kiro/servers/:id',
      summary: 'Disable a server, or let its tools run without a card',
      body: z.object({ disabled: z.boolean().optional(), autoApprove: z.boolean().optional() }),
      returns: listSchema,
      handle: listing((servers, name, by, body) => servers.switch(name, body, by)),
    }),
    route({
      name: 'DELETE /api/kiro/servers/:id',
      summary: 'Remove a server, with its sign-in and its auto-approval',
      returns: listSchema,
      handle: listing((servers, name, by) => servers.remove(name, by)),
    }),
    route({
      name: 'POST /api/kiro/servers/:id/reconnect',
      summary: 'Try a server again, also in each chat where it has failed',
      returns: listSchema,
      handle: listing((servers, name) => servers.reconnect(name)),
    }),
    route({
      name: 'POST /api/kiro/servers/:id/sign-in',
      summary: 'Begin an OAuth sign-in. `signIn.url` is where to consent',
      returns: listSchema,
      handle: listing((servers, name, by) => servers.signIn(name, by)),
    }),
    route({
      name: 'PUT /api/kiro/servers/:id/sign-in',
      summary: 'Finish it, with the localhost address that the browser was sent to',
      body: z.object({ address: z.string() }),
      returns: listSchema,
      handle: listing((servers, _name, _by, { address }) => servers.signIns.finish(address)),
    }),
    route({
      name: 'DELETE /api/kiro/servers/:id/sign-in',
      summary: 'Cancel a sign-in, and forget the server’s tokens',
      returns: listSchema,
      handle: listing((servers, name, by) => servers.signOut(name, by)),
    }),
    route({
      name: 'POST /api/kiro/servers/:id/prompt',
      summary: 'The text of one of a server’s prompts',
      body: z.object({ name: z.string(), values: z.record(z.string(), z.string()).default({}) }),
      returns: textSchema,
      handle: async (request) => ({
        text: await (await desk()).prompt(idOf(request), request.body.name, request.body.values),
      }),
    }),
    route({
      name: 'POST /api/kiro/servers/:id/resource',
      summary: 'The text of one of a server’s resources',
      body: z.object({ uri: z.string() }),
      returns: textSchema,
      handle: async (request) => ({
        text: await (await desk()).resource(idOf(request), request.body.uri),
      }),
    }),
  ])
}
