import { createHash, randomUUID } from 'node:crypto'
import { basename } from 'node:path'
import { PassThrough, type Readable } from 'node:stream'
import { z } from 'zod'
import {
  idOf,
  Refusal,
  route,
  UPLOADS,
  type Host,
  type Person,
  type Program,
  type Route,
} from '../../gateway/api.ts'
import { pathShape, type Locate, type Place } from './place.ts'
import * as scripts from './scripts.ts'

const PATIENCE_MS = 30 * 60_000

export function writingRoutes(host: Host, locate: Locate): Route[] {
  /** A place that is about to be changed. */
  async function target(chat: string, path: string, deed: string, by: Person): Promise<Place> {
    const place = await locate(chat, path)
    if (place.local === '.') throw new Refusal('invalid', 'Name something within the folder.')
    // No checkpoint holds it, and in a direct chat it is the user's own.
    if (/\/\.git$/i.test(place.local))
      throw new Refusal('forbidden', 'That is a repository’s history. Change it in a terminal.')
    if (place.granted) host.audit(deed, by, { path: place.path })
    else host.chats.noteWork(chat)
    return place
  }

  return [
    route({
      name: 'PUT /api/chats/:id/file',
      summary: 'Makes a file of at most 100 MB, or with `version` replaces that version. Else 409',
      query: z.object({
        path: pathShape,
        bytes: z.coerce.number().int().min(0).describe('The size of the body'),
        version: z
          .string()
          .regex(/^[\da-f]{64}$/)
          .optional(),
      }),
      body: 'bytes',
      returns: z.object({ version: z.string() }),
      async handle(request, reply, person) {
        const { raw } = request
        const { path, bytes, version } = request.query
        try {
          if (bytes > UPLOADS.bytes) throw new Refusal('too_large', 'A file can be 100 MB at most.')
          const place = await target(idOf(request), path, 'write', person)
          const args = [place.local, String(bytes), `.postern-${randomUUID()}`]
          const program = version ? scripts.replace(...args, version) : scripts.create(...args)
          const hash = createHash('sha256')
          await run(
            place,
            program,
            endingWith(raw.on('data', (chunk: Buffer) => hash.update(chunk))),
          )
          return { version: hash.digest('hex') }
        } finally {
          if (!raw.complete) reply.header('connection', 'close')
        }
      },
    }),
    route({
      name: 'POST /api/chats/:id/folder',
      summary: 'Makes a folder',
      body: z.object({ path: pathShape }),
      async handle(request, _, person) {
        const place = await target(idOf(request), request.body.path, 'make', person)
        await run(place, scripts.makeFolder(place.local))
        return {}
      },
    }),
    route({
      name: 'PATCH /api/chats/:id/file',
      summary: 'Renames or moves a file or a folder, but never onto another',
      body: z.object({
        path: pathShape,
        to: pathShape.describe('With a final slash, the folder to put it in'),
      }),
      returns: z.object({ path: z.string() }),
      async handle(request, _, person) {
        const [id, { body }] = [idOf(request), request]
        const from = await target(id, body.path, 'move', person)
        const to = await locate(
          id,
          body.to.replace(/\/$/, () => `/${basename(from.local)}`),
        )
        if (from.granted !== to.granted)
          throw new Refusal('invalid', 'Nothing can be moved into or out of a granted folder.')
        if (to.local.startsWith(`${from.local}/`))
          throw new Refusal('invalid', 'Nothing can be moved into itself.')
        await run(from, scripts.move(from.local, to.local))
        return { path: to.path }
      },
    }),
    route({
      name: 'DELETE /api/chats/:id/file',
      summary: 'Deletes a file, or a folder with all that it holds',
      query: z.object({ path: pathShape }),
      async handle(request, _, person) {
        const place = await target(idOf(request), request.query.path, 'delete', person)
        await run(place, scripts.remove(place.local))
        return {}
      },
    }),
  ]
}

async function run({ workspace }: Place, program: Program, input?: Readable): Promise<void> {
  const result = await workspace.run(program, { input, timeoutMs: PATIENCE_MS })
  if (result.code !== 0) throw scripts.refusalOf(result)
}

/** It ends even where the request is cut off, so that the script can tidy up. */
function endingWith(request: Readable): Readable {
  const body = request.pipe(new PassThrough())
  if (request.destroyed) body.end()
  else request.once('close', () => body.end())
  return body
}
