import { z } from 'zod'
import { definePlugin } from '../../gateway/api.ts'
import { cardRoutes } from './cards.ts'
import { chatRoutes } from './chats.ts'
import { fileRoutes } from './files.ts'
import { messageRoutes } from './messages.ts'
import { pageRoute } from './page.ts'
import { policyRoutes } from './policy.ts'
import { setupRoutes } from './setup.ts'
import { socketRoutes } from './sockets.ts'
import { statusRoutes } from './status.ts'
import { usageRoutes } from './usage.ts'

export default definePlugin({
  name: 'web',
  settings: z.object({}),
  setup(host) {
    for (const route of [
      ...statusRoutes(host),
      ...chatRoutes(host),
      ...messageRoutes(host),
      ...fileRoutes(host),
      ...cardRoutes(host),
      ...policyRoutes(host),
      ...usageRoutes(host),
      ...socketRoutes(host),
      ...setupRoutes(host),
      pageRoute,
    ]) {
      host.add('route', route)
    }
  },
})
