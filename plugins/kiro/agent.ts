import type { Agent, Dialect, Gap, Params, Peer, Workspace } from '../../gateway/api.ts'
import { kiroCli, unlock } from './cli.ts'
import { isSignedOut } from './errors.ts'
import { addFeatures, type Feature } from './feature.ts'
import { acpFlags } from './flags.ts'
import { globalStamp } from './global/stamp.ts'
import type { Seeded } from './home.ts'
import type { Kiro } from './kiro.ts'
import { seedHome } from './seed.ts'
import { v2Dialect } from './v2.ts'
import { carry } from './v3/carry.ts'
import { V3Dialect } from './v3/dialect.ts'
import { setContentCollection, withTelemetry } from './v3/privacy.ts'
import { writeRules } from './v3/rules.ts'

type Send = (params: Params) => Promise<Params>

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
  const { confined } = host.agents
  /** What each workspace's home held when Kiro was last started there. */
  const homeGaps = new WeakMap<Workspace, Gap[]>()

  async function withSettings(
    peer: Peer,
    method: string,
    params: Params,
    send: Send,
  ): Promise<Params> {
    if (isV3 && method === 'initialize') return send(withTelemetry(params, settings.telemetry))
    if (method !== 'session/new' && method !== 'session/load') return send(params)
    const opened = await send(params)
    if (!isV3) return opened
    const sessionId = params.sessionId ?? opened.sessionId
    return setContentCollection(peer, sessionId, opened, settings.contentCollection)
  }

  async function prepare(workspace: Workspace, home: Seeded): Promise<void> {
    for (const feature of features) {
      await feature.prepare?.(workspace, home).catch((error: unknown) => {
        host.log.warn({ err: error }, 'Kiro starts without one of its features')
      })
    }
  }

  /** The engine's dialect, with the settings applied and the sign-in watched. */
  function dialect(peer: Peer): Dialect {
    const engine: Dialect = isV3 ? new V3Dialect(peer, confined) : v2Dialect(peer)
    if (isV3) {
      kiro.processes.add(peer)
      addFeatures(engine, peer, features)
    }
    const gaps = engine.gaps?.bind(engine)
    engine.gaps = () => [...(gaps?.() ?? []), ...(homeGaps.get(peer.workspace) ?? [])]
    const call = engine.call?.bind(engine)
    engine.call = async (method, params, plain) => {
      const send: Send = (given) => call?.(method, given, plain) ?? plain(given)
      try {
        const result = await withSettings(peer, method, params, send)
        if (result.stopReason === 'end_turn') account.watch.reset()
        return result
      } catch (error) {
        if (isSignedOut(error)) await account.watch.noteRefusal().catch(() => undefined)
        throw error
      }
    }
    return engine
  }

  return {
    name: 'kiro',
    label: 'Kiro',
    async program(workspace) {
      const cli = kiro.cli()
      const home = await seedHome(kiro, workspace)
      homeGaps.set(workspace, home.gaps)
      if (isV3) await Promise.all([writeRules(workspace, confined), prepare(workspace, home)])
      const runtime = isV3 ? await engines.sharedFor(cli) : undefined
      const flags = acpFlags(settings.engine, settings.args)
      return kiroCli({ ...cli, runtime }, workspace, flags)
    },
    check: (workspace) => account.check(workspace),
    stamp: () => globalStamp(host),
    unlock: isV3 ? undefined : unlock,
    config: CONFIG,
    carry: isV3 ? carry : undefined,
    dialect,
  }
}
