import { z } from 'zod'
import { definePlugin, messageOf, ownerRoutes, requireOwner } from '../../gateway/api.ts'
import { forgeRoutes, pullRoutes } from './routes.ts'
import type { Watcher } from './watcher.ts'

/** What people do with forges: the page Forges, /pr, and the notice when checks settle. */
export default definePlugin({
  name: 'pulls',
  settings: z.object({ pollSeconds: z.number().positive().max(3600).default(30) }),
  setup(host, { pollSeconds }) {
    let loading: Promise<Watcher> | undefined
    const watcher = (): Promise<Watcher> =>
      (loading ??= import('./watcher.ts').then(({ Watcher }) => new Watcher(host, pollSeconds)))

    const routes = [...forgeRoutes(host), ...pullRoutes(host, watcher)]
    for (const route of ownerRoutes('use forges', routes)) host.add('route', route)
    host.add('command', {
      name: 'pr',
      usage: '[title]',
      summary: "Open a pull request with this chat's work, or bring it up to date",
      async run(call) {
        requireOwner(call.person, 'open a pull request')
        await (await import('./command.ts')).proposeWork(host, call, watcher)
      },
      onReceipt: async (chat) => (await host.forges.repoOf(chat)) && 'Pull request',
    })

    // It takes up the watches that the last run left.
    if (host.hasDatabase())
      host.serving.then(watcher).catch((error: unknown) => host.report(messageOf(error)))
  },
})
