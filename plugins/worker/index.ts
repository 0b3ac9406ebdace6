import { definePlugin, messageOf } from '../../gateway/api.ts'
import type { Desk } from './desk.ts'
import { workerRoutes } from './routes.ts'
import { settings } from './settings.ts'

/** Turns labelled issues into pull requests, each in an ordinary chat. */
export default definePlugin({
  name: 'worker',
  settings,
  setup(host, given) {
    const worker = given.repos.length
      ? host.serving.then(async () => new (await import('./worker.ts')).Worker(host, given))
      : undefined
    worker?.catch((error: unknown) => host.report(messageOf(error)))
    const desk = async (): Promise<Desk> =>
      new (await import('./desk.ts')).Desk(host, given, worker)

    for (const route of workerRoutes(desk)) host.add('route', route)
    host.add('command', {
      name: 'worker',
      usage: '[retry job | pause repository | resume repository]',
      summary: 'Show what the worker is doing with issues',
      run: async (call) => (await import('./command.ts')).runCommand(call, await desk()),
    })
  },
})
