import { z } from 'zod'
import { idOf, ownerRoutes, Refusal, route } from '../../gateway/api.ts'
import type { Host, OpenPort, Request, Route } from '../../gateway/api.ts'
import type { Door, Pass } from './door.ts'
import type { Preview } from './preview.ts'
import type { Previews } from './previews.ts'

const THIS_MACHINE = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/

const target = z.union([
  z.strictObject({ port: z.int().min(1).max(65_535) }),
  z.strictObject({
    path: z
      .string()
      .max(4096)
      .regex(/\.(md|markdown)$/i, 'Name a Markdown file, ending in .md'),
  }),
])
const share = z.object({
  id: z.string(),
  leftMs: z.number(),
  /** Whether it works only on Postern's machine. */
  local: z.boolean(),
})
const shown = z.object({
  id: z.string(),
  port: z.number().optional(),
  path: z.string().optional(),
  /** Whether whoever asks has a way to it. */
  reachable: z.boolean(),
  tunnel: z.object({ url: z.string().optional(), problem: z.string().optional() }).optional(),
  shares: z.array(share),
})

interface Way {
  door: Door
  origin: string
}

export function previewRoutes(host: Host, previews: Previews, shareMs: number): Route[] {
  const named = (request: Request): Preview => previews.get(request.params.preview)
  return ownerRoutes('use previews', [
    route({
      name: 'GET /api/chats/:id/previews',
      summary: "The ports on which the chat's workspace listens, and its open previews",
      returns: z.object({
        ports: z.array(z.object({ port: z.number(), program: z.string() })),
        /** Why no ports can be listed. */
        problem: z.string().optional(),
        previews: z.array(shown),
        /** The service that a preview's tunnel would use. */
        carrier: z.string().optional(),
      }),
      async handle(request) {
        const { id } = host.chats.get(idOf(request))
        return {
          ...(await portsOf(host, id)),
          previews: previews.of(id).map((preview) => show(preview, request)),
          carrier: host.items('carrier')[0]?.label(),
        }
      },
    }),
    route({
      name: 'POST /api/chats/:id/previews',
      summary: 'Makes a preview of one of those ports, or of a Markdown file',
      body: target,
      returns: shown,
      async handle(request, _, person) {
        const { id } = host.chats.get(idOf(request))
        return show(await previews.add(id, request.body, person), request)
      },
    }),
    route({
      name: 'DELETE /api/previews/:preview',
      summary: 'Closes a preview, with its links, its sockets and its tunnel',
      handle(request) {
        previews.close(named(request))
        return {}
      },
    }),
    route({
      name: 'GET /api/previews/:preview/open',
      summary: 'Redirects into the preview, by a link that works once',
      returns: 'text/plain',
      handle(request, reply) {
        const preview = named(request)
        const { door, origin } = localWay(preview, request) ?? remoteWay(preview) ?? noWay()
        const { pass, path } = door.ticket()
        host.devices.onSignOut(request, pass.signal, () => pass.end())
        return reply.redirect(origin + path, 303)
      },
    }),
    route({
      name: 'POST /api/previews/:preview/shares',
      summary: 'A link that opens this preview without sign-in: by its tunnel, if it has one',
      returns: share.extend({ url: z.string() }),
      handle(request, _, person) {
        const preview = named(request)
        const way = preview.outlet ? remoteWay(preview) : localWay(preview, request)
        const { door, origin } = way ?? noWay()
        host.audit('shared', person, { chat: preview.chat, ...preview.target, origin })
        const { pass, path } = door.share(shareMs)
        host.devices.onSignOut(request, pass.signal, () => pass.end())
        return { ...showShare(preview, pass), url: origin + path }
      },
    }),
    route({
      name: 'DELETE /api/previews/:preview/shares/:share',
      summary: 'Ends a share link, and cuts off those who came by it',
      handle(request, _, person) {
        const preview = named(request)
        const pass = preview.shares().find(({ id }) => id === request.params.share)
        pass?.end()
        if (pass) host.audit('unshared', person, { chat: preview.chat, ...preview.target })
        return {}
      },
    }),
    route({
      name: 'POST /api/previews/:preview/tunnel',
      summary: 'Starts a tunnel for this preview alone',
      handle(request, _, person) {
        previews.startTunnel(named(request), person)
        return {}
      },
    }),
    route({
      name: 'DELETE /api/previews/:preview/tunnel',
      summary: 'Stops it',
      handle(request) {
        named(request).stopTunnel()
        return {}
      },
    }),
  ])
}

async function portsOf(host: Host, chat: string): Promise<{ ports: OpenPort[]; problem?: string }> {
  const ports = host.ports(await host.chats.workspace(chat))
  try {
    const open = await ports.list()
    return { ports: open.map(({ port, program }) => ({ port, program: host.mask(program) })) }
  } catch (error) {
    if (error instanceof Refusal) return { ports: [], problem: error.message }
    throw error
  }
}

function show(preview: Preview, request: Request): z.infer<typeof shown> {
  return {
    id: preview.id,
    ...preview.target,
    reachable: Boolean(localWay(preview, request) ?? remoteWay(preview)),
    tunnel: preview.outlet?.state,
    shares: preview.shares().map((pass) => showShare(preview, pass)),
  }
}

function showShare({ door }: Preview, pass: Pass): z.infer<typeof share> {
  return { id: pass.id, leftMs: pass.endsAt - Date.now(), local: door.passes().includes(pass) }
}

/** On the port that the browser uses, which a container may have mapped to ours. */
function localWay({ id, door }: Preview, request: Request): Way | undefined {
  const url = URL.parse(`http://${request.host}`)
  if (!url || !THIS_MACHINE.test(url.hostname)) return undefined
  url.hostname = `${id}.localhost`
  return { door, origin: url.origin }
}

function remoteWay({ outlet }: Preview): Way | undefined {
  return outlet?.state.url ? { door: outlet.door, origin: outlet.state.url } : undefined
}

function noWay(): never {
  throw new Refusal('conflict', 'This preview’s tunnel is not open. Start it, or wait for it.')
}
