import { SendError } from '../../gateway/api.ts'

/** The methods that Postern calls, and how often Slack allows each in a minute. */
export const PER_MINUTE = {
  'auth.test': 100,
  'users.info': 100,
  'chat.postMessage': 300,
  'chat.postEphemeral': 100,
  'chat.update': 50,
  'chat.startStream': 20,
  'chat.appendStream': 100,
  'chat.stopStream': 20,
  // Its tier is not published. This is that of most methods.
  'agents.sessions.setStatus': 50,
  'files.getUploadURLExternal': 100,
  'files.completeUploadExternal': 100,
}

export type Method = keyof typeof PER_MINUTE

/** A routine call only shows progress, and a later one makes up for it. */
export type Urgency = 'urgent' | 'routine'

/** Slack counts a call when it arrives, which may be a little after it was counted here. */
const MINUTE_MS = 62_000
/** Routine calls are spread over slices of the minute, so that none ends in a long silence. */
const SLICES = 10
const ROUTINE_SHARE = 0.7

/** Keeps each method within its tier, with room left for cards and final answers. */
export class Budget {
  private readonly calls = new Map<Method, { at: number; urgency: Urgency }[]>()
  private readonly pausedUntil = new Map<Method, number>()

  /** Counts a call, or throws how long it has to wait. */
  spend(method: Method, urgency: Urgency): void {
    const now = Date.now()
    const calls = (this.calls.get(method) ?? []).filter(({ at }) => at > now - MINUTE_MS)
    const limit = PER_MINUTE[method]
    const freeAt = [this.pausedUntil.get(method) ?? 0, (calls.at(-limit)?.at ?? 0) + MINUTE_MS]
    if (urgency === 'routine') {
      const routine = calls.filter((call) => call.urgency === 'routine')
      const perSlice = Math.floor((limit * ROUTINE_SHARE) / SLICES)
      freeAt.push((routine.at(-perSlice)?.at ?? 0) + MINUTE_MS / SLICES)
    }
    const waitMs = Math.max(...freeAt) - now
    if (waitMs > 0) throw tooSoon(method, waitMs)
    this.calls.set(method, [...calls, { at: now, urgency }])
  }

  /** After a 429, which means that someone else has spent the budget, or an earlier run has. */
  pause(method: Method, ms: number): SendError {
    // New messages are limited by conversation, so others can go on.
    if (method === 'chat.postMessage') return new SendError('Slack asks for a pause.', ms)
    this.pausedUntil.set(method, Date.now() + ms)
    return tooSoon(method, ms)
  }
}

function tooSoon(method: Method, ms: number): SendError {
  return new SendError(`Slack's limit for ${method} is reached for now.`, ms, { alone: true })
}
