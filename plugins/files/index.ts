import { resolve } from 'node:path'
import { z } from 'zod'
import { definePlugin, messageOf, ownerRoutes, type Host } from '../../gateway/api.ts'
import { locator } from './place.ts'
import { readingRoutes } from './reading.ts'
import { searchRoute } from './search.ts'
import { getCommand, sendFileTool } from './sending.ts'
import { writingRoutes } from './writing.ts'

/** The Files panel, and sending a workspace's files to the people in its chat. */
export default definePlugin({
  name: 'files',
  settings: z.object({
    folders: z.array(z.string().startsWith('/', 'expected an absolute path')).default([]),
  }),
  setup(host, { folders }) {
    addPanel(
      host,
      folders.map((folder) => resolve(folder)),
    )
    host.add('command', getCommand(host))
    host.add('tool', sendFileTool(host))
  },
})

function addPanel(host: Host, folders: string[]): void {
  const locate = locator(host, folders)
  const routes = [
    ...readingRoutes(locate, folders),
    ...writingRoutes(host, locate),
    searchRoute(locate),
  ]
  for (const route of ownerRoutes('use the Files panel', routes)) host.add('route', route)
  host.add('panel', { name: 'files', label: 'Files' })
  // Each use checks again. This is so that a wrong setting shows at once.
  void host.serving
    .then(() => folders.forEach((folder) => host.granted(folder)))
    .catch((error: unknown) => host.report(messageOf(error)))
}
