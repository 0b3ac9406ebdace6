import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal, type Route } from '../../gateway/api.ts'

/** The built web app, beside the server's bundle. */
const ROOT = join(import.meta.dirname, '../web')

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
    return reply.sendFile(isFile ? path : 'index.html', ROOT, caching)
  },
}
