import { definePlugin } from '../../gateway/api.ts'
import { kiroAgent } from './agent.ts'
import { CodeIntelligence } from './code-intelligence.ts'
import { kiroCheck } from './doctor.ts'
import { v2OnlyFlag } from './flags.ts'
import { instructionRoutes } from './global/routes.ts'
import { Kiro } from './kiro.ts'
import { mcpCommand, mcpServers } from './mcp/feature.ts'
import { serverRoutes } from './mcp/routes.ts'
import { schema, variables } from './settings.ts'
import { signInCommands } from './sign-in/commands.ts'
import { kiroStep } from './step.ts'
import { addWorkbench } from './workbench.ts'

export default definePlugin({
  name: 'kiro',
  settings: schema,
  variables,
  setup(host, settings) {
    const kiro = Kiro.for(host, settings)
    const code = new CodeIntelligence(host)
    host.add('agent', {
      ...kiroAgent(kiro, [code, mcpServers(kiro), ...addWorkbench(kiro)]),
      isOwnConfig: code.isOwnConfig,
    })
    host.add('step', kiroStep(kiro))
    host.add('check', kiroCheck(kiro))
    for (const command of signInCommands(kiro)) host.add('command', command)
    host.add('command', mcpCommand(kiro))
    for (const each of [...serverRoutes(kiro), ...instructionRoutes(kiro)]) host.add('route', each)
    const flag = settings.engine === 'v3' && v2OnlyFlag(settings.args)
    if (flag) host.report(`Only the v2 engine takes ${flag}. Remove it from POSTERN_KIRO_ARGS.`)
  },
})
