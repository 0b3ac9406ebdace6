import { definePlugin } from '../../gateway/api.ts'
import { agentOf } from './agent.ts'
import { profilesOf } from './profiles.ts'
import { schema, variables } from './settings.ts'

export default definePlugin({
  name: 'agents',
  settings: schema,
  variables,
  setup(host, settings) {
    for (const profile of profilesOf(settings)) host.add('agent', agentOf(profile))
  },
})
