import { ApiError } from './errors.ts'

const PRESS_KEPT_MS = 150_000
const SECOND_POLLER =
  'Conflict: terminated by other getUpdates request; make sure that only one bot instance is running'
const WEBHOOK =
  "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first"

/** The bot's updates. Each is delivered again until a poll's offset has passed it. */
export class Updates {
  unconfirmed = []
  nextId = 7000
  /** It outlives the poll that set it. Empty means the default kinds. */
  allowed = []
  webhook = ''

  add(kind, content) {
    if (this.allowed.length && !this.allowed.includes(kind)) return
    this.unconfirmed.push({ at: Date.now(), update: { update_id: this.nextId++, [kind]: content } })
    this.waiting?.resolve()
  }

  async poll({ offset = 0, limit = 100, timeout = 0, allowed_updates }) {
    if (this.webhook) throw new ApiError(409, WEBHOOK)
    this.waiting?.reject(new ApiError(409, SECOND_POLLER))
    this.allowed = allowed_updates ?? this.allowed
    this.unconfirmed = this.unconfirmed.filter(
      ({ at, update }) =>
        update.update_id >= offset && !(update.callback_query && at < Date.now() - PRESS_KEPT_MS),
    )
    if (!this.unconfirmed.length && timeout > 0) {
      const { promise, resolve } = (this.waiting = Promise.withResolvers())
      const timer = setTimeout(() => resolve(), Math.min(timeout, 50) * 1000).unref()
      await promise.finally(() => clearTimeout(timer))
    }
    return this.unconfirmed.slice(0, Math.min(limit, 100)).map(({ update }) => update)
  }
}
