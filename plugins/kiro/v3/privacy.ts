// Telemetry and content collection, which v3 takes over ACP.
import { AgentError, asObjects, type Params, type Peer } from '../../../gateway/api.ts'
import { explained, isSignedOut } from '../errors.ts'
import type { Feature } from '../feature.ts'
import type { Settings } from '../settings.ts'

const OPTION = 'contentCollection'
const SET_MS = 30_000

export function privacy({ telemetry, contentCollection }: Settings): Feature {
  return {
    capabilities: () => ({ telemetryEnabled: telemetry }),
    opened: (peer, id, result) => setContentCollection(peer, id, result, contentCollection),
  }
}

/** Kiro takes any value in silence, so it is read back. */
async function setContentCollection(
  peer: Peer,
  sessionId: unknown,
  opened: Params,
  isOn: boolean,
): Promise<Params> {
  const value = isOn ? 'enabled' : 'disabled'
  if (valueIn(opened) === value) return opened
  const params = { sessionId, configId: OPTION, value }
  const reply = explained(peer.request('session/set_config_option', params, SET_MS))
  const { configOptions = opened.configOptions } = await reply.catch((error: unknown) => {
    // A release without the option may refuse it.
    if (isSignedOut(error) || valueIn(opened)) throw error
    return opened
  })
  if (!isOn && valueIn({ configOptions }) === 'enabled') {
    throw new AgentError(
      'failed',
      'Kiro did not turn content collection off. To go on with it, set POSTERN_KIRO_CONTENT_COLLECTION=true.',
    )
  }
  return { ...opened, configOptions }
}

function valueIn({ configOptions }: Params): unknown {
  return asObjects(configOptions).find(({ id }) => id === OPTION)?.currentValue
}
