import { z } from 'zod'
import { definePlugin } from '../../gateway/api.ts'
import { chatRoutes } from './chats.ts'
import { pageRoute } from './page.ts'
import { setupRoutes } from './setup.ts'
import { socketRoutes } from './sockets.ts'

export default definePlugin({
  name: 'web',
  settings: z.object({}),
  setup(host) {
    for (const route of [
      ...chatRoutes(host),
      ...socketRoutes(host),
      ...setupRoutes(host),
      pageRoute,
    ]) {
      host.add('route', route)
    }
  },
})
