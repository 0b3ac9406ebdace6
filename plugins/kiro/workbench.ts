// The Kiro panel: what it adds to the gateway, and to each process. The rest loads on first use.
import type { Feature } from './feature.ts'
import { inventoryCommands } from './inventory/commands.ts'
import { hooksFeature } from './inventory/feature.ts'
import { inventoryRoutes } from './inventory/routes.ts'
import type { Kiro } from './kiro.ts'
import { knowledgeCommand } from './knowledge/command.ts'
import { knowledgeFeature } from './knowledge/feature.ts'
import { knowledgeRoutes } from './knowledge/routes.ts'
import { workflowCommand } from './workflows/command.ts'
import { workflowRoutes } from './workflows/routes.ts'

export function addWorkbench(kiro: Kiro): Feature[] {
  const { host, settings } = kiro
  const routes = [inventoryRoutes(kiro), knowledgeRoutes(kiro), workflowRoutes(kiro)]
  const commands = [inventoryCommands(kiro), knowledgeCommand(kiro), workflowCommand(kiro)]
  // This is the first plugin, but the workbench should open on the files.
  const panel = { name: 'kiro', label: 'Kiro' }
  void host.serving.then(() => host.signal.aborted || host.add('panel', panel))
  for (const route of routes.flat()) host.add('route', route)
  for (const command of commands.flat()) host.add('command', command)
  // A session remembers a yes, so a no has to be said too.
  const workflows = { enabled: settings.agentWorkflows }
  return [hooksFeature(kiro), knowledgeFeature(kiro), { settings: () => ({ workflows }) }]
}
