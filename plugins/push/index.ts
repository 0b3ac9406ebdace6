import { z } from 'zod'
import { definePlugin } from '../../gateway/api.ts'
import { Looks } from './looks.ts'
import { pushRoutes } from './routes.ts'
import { Sender } from './sender.ts'
import { Store } from './store.ts'
import { Watcher } from './watcher.ts'

const settings = z.object({
  // Apple turns away a contact at localhost, or under a name that cannot exist.
  contact: z
    .string()
    .regex(
      /^(mailto:\S+@|https:\/\/)[\w-]+(\.[\w-]+)+(\/\S*)?$/,
      'Give a mailto: or https: address',
    )
    .default('mailto:postern@example.com'),
})

/** Web push: tells browsers of cards, turns and checks while nobody looks at the chat. */
export default definePlugin({
  name: 'push',
  settings,
  setup(host, { contact }) {
    const store = new Store(host)
    const looks = new Looks()
    const sender = new Sender(host, store, contact)
    const watcher = new Watcher(host, store, looks, sender)
    for (const route of pushRoutes(host, { store, looks, sender, watcher }))
      host.add('route', route)
    void host.serving.then(() => watcher.start())
  },
})
