// How Kiro's own features, such as MCP servers and workflows, take part in each v3 process.
import {
  asObject,
  type Asking,
  type Dialect,
  type Params,
  type Peer,
  type Workspace,
} from '../../gateway/api.ts'
import type { Seeded } from './home.ts'
import { withMeta } from './v3/meta.ts'

export interface Feature {
  /** Runs before Kiro starts in a workspace. If it fails, Kiro starts all the same. */
  prepare?(workspace: Workspace, home: Seeded): Promise<void>
  /** What the client declares at `initialize`. */
  capabilities?(peer: Peer): Params
  /** Kiro's settings. It is reported to read some at `initialize`, and the rest as a session opens. */
  settings?(peer: Peer): Params
  /** Hears each of Kiro's own notifications. */
  hear?(peer: Peer, method: string, params: Params): void
  /** Nothing for a request that is not this feature's. */
  ask?(peer: Peer, method: string, params: Params): Asking | Promise<Asking> | undefined
}

/** Has the features hear what the engine's dialect hears, and add to what it sends. */
export function addFeatures(engine: Dialect, peer: Peer, features: Feature[]): void {
  const [call, translate, ask] = [
    engine.call?.bind(engine),
    engine.translate?.bind(engine),
    engine.ask?.bind(engine),
  ]
  const gather = (part: 'capabilities' | 'settings'): Params =>
    Object.assign({}, ...features.map((feature) => feature[part]?.(peer))) as Params

  function settings(): Params | undefined {
    const gathered = gather('settings')
    return Object.keys(gathered).length ? { settings: gathered } : undefined
  }

  function amend(method: string, params: Params): Params {
    if (method === 'initialize') {
      const declared = { ...gather('capabilities'), ...settings() }
      const clientCapabilities = withMeta(asObject(params.clientCapabilities), declared)
      return { ...params, clientCapabilities }
    }
    const added = method === 'session/new' || method === 'session/load' ? settings() : undefined
    return added ? withMeta(params, added) : params
  }

  engine.call = (method, params, plain) =>
    call?.(method, amend(method, params), plain) ?? plain(amend(method, params))
  engine.translate = (method, params, plain) => {
    if (method.startsWith('_kiro/')) for (const each of features) each.hear?.(peer, method, params)
    return translate?.(method, params, plain) ?? plain(params)
  }
  engine.ask = (method, params, plain) => {
    for (const feature of features) {
      const asking = feature.ask?.(peer, method, params)
      if (asking) return asking
    }
    return ask ? ask(method, params, plain) : plain(params)
  }
}
