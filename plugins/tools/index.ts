import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { definePlugin, ownerRoutes } from '../../gateway/api.ts'
import { toolsCommand } from './command.ts'
import type { Desk } from './desk.ts'
import { toolRoutes } from './routes.ts'
import { schema } from './settings.ts'

/** Runtimes, language servers and CLIs for every workspace, through mise and Debian. */
export default definePlugin({
  name: 'tools',
  settings: schema,
  setup(host, settings) {
    const folder = join(host.toolsFolder(), 'bin')
    let opened: Promise<Desk> | undefined
    const desk = (): Promise<Desk> =>
      (opened ??= import('./desk.ts').then(({ Desk }) => new Desk(host, settings, folder)))
    // The folder is made with the first order. Until then there is nothing to load.
    const deskIfUsed = async (): Promise<Desk | undefined> =>
      existsSync(folder) && !host.signal.aborted ? desk() : undefined

    host.add('toolbox', {
      name: 'tools',
      folder,
      languageServers: async () => (await deskIfUsed())?.languageServers() ?? [],
    })
    host.add('command', toolsCommand(desk))
    for (const each of ownerRoutes('manage tools', toolRoutes(desk))) host.add('route', each)
    host.serving.then(deskIfUsed).catch((error: unknown) => {
      host.log.warn({ err: error }, 'The list of tools cannot be read')
    })
  },
})
