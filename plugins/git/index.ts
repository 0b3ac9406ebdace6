import { z } from 'zod'
import { definePlugin, ownerRoutes } from '../../gateway/api.ts'
import { branchRoutes } from './branch-routes.ts'
import { changeRoutes } from './change-routes.ts'
import { Desk } from './desk.ts'

/** Git in a chat's workspace, for the workbench. */
export default definePlugin({
  name: 'git',
  settings: z.object({}),
  setup(host) {
    const desk = new Desk(host)
    host.add('panel', { name: 'git', label: 'Git' })
    const routes = [...changeRoutes(host, desk), ...branchRoutes(host, desk)]
    for (const route of ownerRoutes('use git', routes)) host.add('route', route)
  },
})
