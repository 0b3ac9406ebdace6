import type { Host } from '../../gateway/api.ts'
import type { Settings } from './settings.ts'

/** The plugin's present run. Both members are replaced when its settings change. */
export interface Context {
  host: Host
  settings: Settings
}

/** Idle agents go, and kept messages run. */
export function announceChange({ host }: Context): void {
  host.agents.changed().catch((error: unknown) => {
    if (!host.signal.aborted) host.log.warn({ err: error }, 'The kept messages could not be run')
  })
}
