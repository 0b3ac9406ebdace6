import {
  AgentError,
  asObject,
  asObjects,
  asText,
  type Dialect,
  type Params,
  type Peer,
} from '../../gateway/api.ts'
import type { Driver } from './contract.ts'
import { AskingModes } from './modes.ts'

/** What every profile does for its process, around what its driver does. */
export function dialectOf(label: string, driver: Driver, peer: Peer): Dialect {
  const own = driver.dialect?.() ?? {}
  const modes = driver.modes.length ? new AskingModes(label, driver.modes, peer) : undefined
  const gaps = driver.gaps()

  function checkPrompt({ prompt }: Params): void {
    for (const { text } of asObjects(prompt)) {
      const what = driver.refuses?.exec(asText(text) ?? '')?.[1]
      if (!what) continue
      const message = `With this ${what}, ${label} reads files or runs code unasked, so it is refused.`
      throw new AgentError('failed', message)
    }
  }

  /** An agent can change its own mode. The next prompt puts it back. */
  function stopTurn(): void {
    const text = `${label} went into a mode in which it may not ask, so it was told to stop.`
    peer.emit({ type: 'notice', level: 'warning', text })
    peer.request('session/cancel', { sessionId: peer.sessionId() }).catch(() => undefined)
  }

  return {
    ask: own.ask,
    gaps: gaps && (() => gaps),
    async call(method, params, plain) {
      if (method === 'session/prompt') {
        checkPrompt(params)
        await modes?.hold()
      }
      const result = await (own.call?.(method, params, plain) ?? plain(params))
      if (!modes) return result
      return method === 'session/new' || method === 'session/load'
        ? modes.open(params.sessionId ?? result.sessionId, result)
        : modes.note(result)
    },
    translate(method, params, plain) {
      const update = asObject(params.update)
      const kind = update.sessionUpdate
      if (!modes || (kind !== 'config_option_update' && kind !== 'current_mode_update'))
        return own.translate?.(method, params, plain) ?? plain(params)
      const wasAstray = modes.astray
      const noted = modes.note(update)
      if (modes.astray && !wasAstray) stopTurn()
      return plain({ ...params, update: noted })
    },
  }
}
