import { z } from 'zod'
import { definePlugin, messageOf } from '../../gateway/api.ts'
import { scheduleRoutes } from './routes.ts'
import type { Schedules } from './schedules.ts'

/** Prompts and workflows that run at set times, or when a webhook is called. */
export default definePlugin({
  name: 'schedules',
  settings: z.object({}),
  setup(host) {
    let loading: Promise<Schedules> | undefined
    const load = (): Promise<Schedules> =>
      (loading ??= import('./schedules.ts').then(({ Schedules }) => new Schedules(host)))

    for (const route of scheduleRoutes(host, load)) host.add('route', route)
    host.add('command', {
      name: 'schedule',
      usage: '[when] [zone] [prompt]',
      summary: 'Run a prompt at set times, or list those that do',
      run: async (call) => (await import('./command.ts')).runCommand(call, await load(), host),
    })
    const report = (error: unknown): void => host.report(messageOf(error))
    host.chats.onPlaceMoved((from, to) => {
      if (host.hasDatabase())
        load()
          .then((schedules) => schedules.movePlace(from, to))
          .catch(report)
    })
    if (host.hasDatabase()) host.serving.then(load).catch(report)
  },
})
