import type { Workspace } from '../../../gateway/api.ts'
import type { Context } from '../context.ts'
import type { Feature } from '../feature.ts'
import { HOOK_FILES, readKiroFiles } from './files.ts'
import type { Hooks } from './hooks.ts'

/**
 * Left to load hooks itself, Kiro would run a file the moment that it was written. So it is told to
 * ask Postern, which knows only those that were there when the process began.
 */
export function hooksFeature(context: Context): Feature {
  const prepared = new WeakMap<Workspace, Hooks>()
  return {
    async prepare(workspace, { hasHooks }) {
      prepared.delete(workspace)
      const files = hasHooks ? await readKiroFiles(workspace, HOOK_FILES) : []
      if (!files.length) return
      const { Hooks } = await import('./hooks.ts')
      prepared.set(workspace, new Hooks(context, workspace, files))
    },
    capabilities(peer) {
      const hooks = prepared.get(peer.workspace)
      void peer.closed.then(() => hooks?.cancel())
      return hooks ? { hooks: { enabled: true } } : {}
    },
    hear(peer, method, { operationId }) {
      if (method === '_kiro/hooks/cancel') prepared.get(peer.workspace)?.cancel(operationId)
    },
    ask(peer, method, params) {
      const hooks = method.startsWith('_kiro/hooks/') ? prepared.get(peer.workspace) : undefined
      return hooks?.answer(peer, method, params)?.then((result) => ({ reply: () => result }))
    },
  }
}
