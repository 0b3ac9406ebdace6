import { asObject } from '../../gateway/api.ts'
import type { Dialect, Gap, Params, Peer } from '../../gateway/api.ts'
import { isSignedOut } from './errors.ts'
import type { Feature } from './feature.ts'
import type { Kiro } from './kiro.ts'
import { v2Dialect } from './v2.ts'
import { V3Dialect } from './v3/dialect.ts'
import { withMeta } from './v3/meta.ts'
import { privacy } from './v3/privacy.ts'

const OPENS_SESSION = /^session\/(new|load)$/

/** The engine's dialect, with the features taking part and the sign-in watched. */
export function kiroDialect(kiro: Kiro, peer: Peer, given: Feature[], homeGaps: Gap[]): Dialect {
  const { host, settings, account } = kiro
  const isV3 = settings.engine === 'v3'
  const engine: Dialect = isV3 ? new V3Dialect(peer, host.agents.confined) : v2Dialect(peer)
  const features = isV3 ? [privacy(settings), ...given] : []
  if (isV3) kiro.processes.add(peer)

  return {
    async call(method, params, plain) {
      try {
        const amended = amend(features, peer, method, params)
        let result = await (engine.call?.(method, amended, plain) ?? plain(amended))
        for (const feature of OPENS_SESSION.test(method) ? features : []) {
          const sessionId = params.sessionId ?? result.sessionId
          result = (await feature.opened?.(peer, sessionId, result)) ?? result
        }
        if (result.stopReason === 'end_turn') account.watch.reset()
        return result
      } catch (error) {
        if (isSignedOut(error)) await account.watch.noteRefusal().catch(() => undefined)
        throw error
      }
    },
    translate(method, params, plain) {
      if (method.startsWith('_kiro/'))
        for (const each of features) each.hear?.(peer, method, params)
      return engine.translate?.(method, params, plain) ?? plain(params)
    },
    ask(method, params, plain) {
      for (const feature of features) {
        const asking = feature.ask?.(peer, method, params)
        if (asking) return asking
      }
      return engine.ask ? engine.ask(method, params, plain) : plain(params)
    },
    gaps: () => [...(engine.gaps?.() ?? []), ...homeGaps],
    losesByCancel: engine.losesByCancel?.bind(engine),
    steer: engine.steer?.bind(engine),
    compact: engine.compact?.bind(engine),
    rewind: engine.rewind?.bind(engine),
    quota: engine.quota?.bind(engine),
  }
}

/** A request with what the features add to it. */
function amend(features: Feature[], peer: Peer, method: string, params: Params): Params {
  const isFirst = method === 'initialize'
  if (!features.length || !(isFirst || OPENS_SESSION.test(method))) return params
  const gather = (part: 'capabilities' | 'settings'): Params =>
    Object.assign({}, ...features.map((feature) => feature[part]?.(peer))) as Params
  // In this order, since a feature's settings may follow from what it has declared.
  const [capabilities, settings] = [isFirst ? gather('capabilities') : {}, gather('settings')]
  const added = Object.keys(settings).length ? { settings } : undefined
  if (!isFirst) return added ? withMeta(params, added) : params
  const declared = { ...capabilities, ...added }
  return { ...params, clientCapabilities: withMeta(asObject(params.clientCapabilities), declared) }
}
