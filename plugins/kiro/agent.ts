import { AgentError, type Agent, type Workspace } from '../../gateway/api.ts'
import { kiroCli, unlock } from './cli.ts'
import type { Feature } from './feature.ts'
import { acpFlags } from './flags.ts'
import { globalStamp } from './global/stamp.ts'
import type { Seeded } from './home.ts'
import type { Kiro } from './kiro.ts'
import { seedHome } from './seed.ts'
import { carry } from './v3/carry.ts'

/** Steering, specs and skills are only text. The last three are where older releases look. */
const CONFIG = [
  '.kiro/settings',
  '.kiro/agents',
  '.kiro/hooks',
  '.kiro/workflows',
  '.kiro/powers',
  '.kiro/extensions',
  '.amazonq/mcp.json',
  '.amazonq/cli-agents',
  'lsp.json',
]

export function kiroAgent(kiro: Kiro, features: Feature[]): Agent {
  const { host, settings, account, engines } = kiro
  const isV3 = settings.engine === 'v3'
  /** For the process that was last prepared in each workspace. Its code loads with the first. */
  const dialects = new WeakMap<Workspace, Agent['dialect']>()

  async function prepare(workspace: Workspace, home: Seeded): Promise<void> {
    for (const feature of features) {
      await feature.prepare?.(workspace, home).catch((error: unknown) => {
        host.log.warn({ err: error }, 'Kiro starts without one of its features')
      })
    }
  }

  return {
    name: 'kiro',
    label: 'Kiro',
    async program(workspace) {
      const cli = kiro.cli()
      const home = await seedHome(kiro, workspace)
      const { kiroDialect } = await import('./dialect.ts')
      dialects.set(workspace, (peer) => kiroDialect(kiro, peer, features, home.gaps))
      if (isV3) {
        const { writeRules } = await import('./v3/rules.ts')
        await Promise.all([writeRules(workspace, host.agents.confined), prepare(workspace, home)])
      }
      const runtime = isV3 ? await engines.sharedFor(cli) : undefined
      const flags = acpFlags(settings.engine, settings.args)
      return kiroCli({ ...cli, runtime }, workspace, flags)
    },
    check: (workspace) => account.check(workspace),
    stamp: () => globalStamp(host),
    unlock: isV3 ? undefined : unlock,
    config: CONFIG,
    carry: isV3 ? carry : undefined,
    dialect(peer) {
      const dialect = dialects.get(peer.workspace)
      if (dialect) return dialect(peer)
      throw new AgentError('failed', 'Kiro has not been set up to ask, so it may not run.')
    },
  }
}
