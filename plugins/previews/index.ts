// Shows a workspace's dev server or Markdown file under a host name of its own, and shares it.
import { z } from 'zod'
import { definePlugin } from '../../gateway/api.ts'
import { Previews } from './previews.ts'
import { previewRoutes } from './routes.ts'

export default definePlugin({
  name: 'previews',
  settings: z.object({
    shareSeconds: z.int().min(1).max(600).default(600),
    idleSeconds: z.int().min(1).default(300),
  }),
  setup(host, { shareSeconds, idleSeconds }) {
    const previews = new Previews(host, idleSeconds * 1000)
    host.add('virtualHost', previews)
    host.add('panel', { name: 'previews', label: 'Previews' })
    for (const route of previewRoutes(host, previews, shareSeconds * 1000)) host.add('route', route)
  },
})
