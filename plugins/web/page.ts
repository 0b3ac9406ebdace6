import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal, type Route } from '../../gateway/api.ts'

/** The built web app, beside the server's bundle. */
const ROOT = join(import.meta.dirname, '../web')

/** What handles an agent's code, diagrams and maths may ask nobody for anything. */
const WORKER_POLICY = "default-src 'none'; script-src 'self'; frame-ancestors 'none'"
const DIAGRAM_POLICY = [
  'sandbox allow-scripts',
  "default-src 'none'",
  "script-src 'unsafe-inline'",
  "style-src 'unsafe-inline'",
  'img-src data:',
  "frame-ancestors 'self'",
].join('; ')

/** The app's own files are public: they hold no data. Every other path is one of its pages. */
export const pageRoute: Route = {
  name: 'GET /*',
  serve(request, reply) {
    const path = request.params['*'] ?? ''
    if (/^api(\/|$)/.test(path)) throw new Refusal('not_found', 'No such route.')
    if (!existsSync(ROOT))
      throw new Refusal('unavailable', 'The web app is not built: run ./start.sh.')
    const isFile = /^[\w/.-]+\.\w+$/.test(path)
    const lasting = path.startsWith('_app/immutable/')
    const caching = lasting ? { immutable: true, maxAge: '1y' } : {}
    if (path === 'diagram.html') reply.header('content-security-policy', DIAGRAM_POLICY)
    if (path.startsWith('_app/immutable/workers/'))
      reply.header('content-security-policy', WORKER_POLICY)
    return reply.sendFile(isFile ? path : 'index.html', ROOT, caching)
  },
}
