import { hash } from 'node:crypto'
import { extname } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { z } from 'zod'
import { idOf, Refusal, route, type Program, type Request, type Route } from '../../gateway/api.ts'
import { pathShape, type Locate, type Place } from './place.ts'
import * as scripts from './scripts.ts'

const MOST_ENTRIES = 2000
const EDITABLE_BYTES = 2e6
const PICTURES = new Map(
  ['png', 'jpeg', 'gif', 'webp', 'avif', 'bmp'].map((kind) => [`.${kind}`, `image/${kind}`]),
)
  .set('.jpg', 'image/jpeg')
  .set('.ico', 'image/x-icon')
  .set('.svg', 'image/svg+xml')

// What an agent wrote never runs as a page of the app's origin, and can fetch nothing.
const INERT = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
const FRAMED = [
  'sandbox allow-scripts',
  "default-src 'none'",
  "script-src 'unsafe-inline'",
  "style-src 'unsafe-inline'",
  'img-src data:',
  'font-src data:',
  "frame-ancestors 'self'",
].join('; ')

const query = z.object({ path: pathShape.default('') })

export function readingRoutes(locate: Locate, folders: string[]): Route[] {
  const placeOf = (request: Request<unknown, { path: string }>): Promise<Place> =>
    locate(idOf(request), request.query.path)
  return [
    route({
      name: 'GET /api/chats/:id/folder',
      summary: `The first ${MOST_ENTRIES} entries of a folder. The top one also names the granted folders`,
      query,
      returns: z.object({
        entries: z.array(z.object({ name: z.string(), isFolder: z.boolean() })),
        total: z.number(),
        granted: z.array(z.string()),
      }),
      async handle(request) {
        const place = await placeOf(request)
        const printed = await output(place, scripts.list(String(MOST_ENTRIES), place.local))
        const [total, ...lines] = printed.toString().split('\0').slice(0, -1)
        // Made here, since the first one costs 10 ms and 3 MB.
        const byName = new Intl.Collator('en', { numeric: true })
        const entries = lines
          .map((line) => ({ name: line.slice(1), isFolder: line.startsWith('d') }))
          .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || byName.compare(a.name, b.name))
        return { entries, total: Number(total), granted: place.path ? [] : folders }
      },
    }),
    route({
      name: 'GET /api/chats/:id/file',
      summary: 'What is at a path, with the content of a file of at most 2 MB',
      query: query.extend({ known: z.string().optional().describe('A version not to send again') }),
      returns: z.object({
        path: z.string(),
        isFolder: z.boolean(),
        bytes: z.number(),
        version: z.string().optional().describe('The SHA-256 of the content'),
        content: z.string().optional().describe('In base64'),
      }),
      async handle(request) {
        const place = await placeOf(request)
        const printed = await output(place, scripts.open(String(EDITABLE_BYTES), place.local))
        const end = printed.indexOf('\n')
        const [size, content] = [
          Number(printed.toString('utf8', 0, end)),
          printed.subarray(end + 1),
        ]
        // It may have grown since it was measured.
        const bytes = Math.max(size || 0, content.length)
        const facts = { path: place.path, isFolder: Number.isNaN(size), bytes }
        if (facts.isFolder || bytes > EDITABLE_BYTES) return facts
        const version = hash('sha256', content)
        if (version === request.query.known) return { ...facts, version }
        return { ...facts, version, content: content.toString('base64') }
      },
    }),
    route({
      name: 'POST /api/chats/:id/file/committed',
      summary: 'A file as HEAD has it, in base64. Empty if HEAD has none',
      body: z.object({ path: pathShape }),
      returns: z.object({ content: z.string() }),
      async handle(request) {
        const place = await locate(idOf(request), request.body.path)
        const content = await output(place, scripts.committed(String(EDITABLE_BYTES), place.local))
        if (content.length > EDITABLE_BYTES)
          throw new Refusal('too_large', 'In HEAD the file is too large to compare.')
        return { content: content.toString('base64') }
      },
    }),
    route({
      name: 'GET /api/chats/:id/file/bytes',
      summary: 'A file of any size, to download or to show as a picture',
      query,
      returns: 'application/octet-stream',
      async handle(request, reply) {
        const { workspace, local } = await placeOf(request)
        const bytes = await workspace.read(local)
        return reply
          .type(PICTURES.get(extname(local).toLowerCase()) ?? 'application/octet-stream')
          .headers({ 'content-disposition': 'attachment', 'content-security-policy': INERT })
          .send(bytes)
      },
    }),
    route({
      name: 'GET /api/chats/:id/file/page',
      summary: 'An HTML file, for a sandboxed frame',
      query,
      returns: 'text/html',
      async handle(request, reply) {
        // In a tab of its own it could pass for the app, or take its reader elsewhere.
        if (request.headers['sec-fetch-dest'] === 'document')
          throw new Refusal('forbidden', 'This page is only shown in the Files panel.')
        const { workspace, local } = await placeOf(request)
        const bytes = await workspace.read(local)
        reply.type('text/html; charset=utf-8').header('content-security-policy', FRAMED)
        return reply.send(bytes)
      },
    }),
  ]
}

/** All that a script prints, as bytes. Each script bounds that itself. */
async function output({ workspace, local }: Place, program: Program): Promise<Buffer> {
  const child = await workspace.spawn(program)
  child.stdin.end()
  const [printed, exit] = await Promise.all([buffer(child.stdout), child.exited])
  if (exit.code === 0) return printed
  const refusal = scripts.refusalOf(exit)
  if (refusal.code !== 'not_found' || !local.includes('\uFFFD')) throw refusal
  throw new Refusal('invalid', 'This name is not UTF-8. Rename it in a terminal to open it here.')
}
