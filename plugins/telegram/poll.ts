import { setTimeout as sleep } from 'node:timers/promises'
import { GrammyError, type Api } from 'grammy'
import type { BotFullInfo } from 'grammy/types'
import { messageOf, type Host, type Inbound, type Receive } from '../../gateway/api.ts'
import { wrongToken, type Client, type GrammySignal } from './client.ts'
import { toInbound, UPDATE_KINDS } from './inbound.ts'
import { Pieces } from './pieces.ts'

const POLL_SECONDS = 25
/** A connection that is silent for this much longer than it was asked to be has died. */
const GRACE_SECONDS = 7
/** Well within the 150 s for which Telegram keeps the press of a button. */
const LONGEST_PAUSE_SECONDS = 30
/** Longer words get a dialog, since a toast goes before they can be read. */
const TOAST_CHARS = 80

/** Fetches updates until the plugin stops. The next poll confirms only those that were stored. */
export async function poll({ api }: Client, host: Host, receive: Receive): Promise<void> {
  const within = (seconds: number): GrammySignal => {
    const deadline = AbortSignal.timeout((seconds + GRACE_SECONDS) * 1000)
    return AbortSignal.any([host.signal, deadline]) as GrammySignal
  }
  const pieces = new Pieces()
  let me: BotFullInfo | undefined
  let offset: number | undefined
  let failures = 0
  let timeout = 0

  while (!host.signal.aborted) {
    try {
      me ??= await api.getMe(within(0))
      const request = { offset, timeout, allowed_updates: UPDATE_KINDS }
      const updates = await api.getUpdates(request, within(timeout))
      // After a quiet week ids start again at random, so an offset is dropped once it has served.
      offset = undefined
      for (const [position, update] of updates.entries()) {
        let event: Inbound | undefined
        try {
          event = pieces.link(toInbound(update, me), update.message, updates.slice(position + 1))
        } catch (error) {
          host.log.warn(
            `Update ${update.update_id} made no sense, and was skipped: ${messageOf(error)}`,
          )
        }
        const words = event && (await receive(event))
        if (update.callback_query) answerPress(api, update.callback_query.id, words)
        offset = update.update_id + 1
      }
      host.report()
      failures = 0
      timeout = POLL_SECONDS
    } catch (error) {
      if (host.signal.aborted) return
      const refusal = error instanceof GrammyError ? error : undefined
      if (refusal?.error_code === 401) throw wrongToken()
      host.report(refusal ? explain(refusal) : `No messages are coming in: ${messageOf(error)}`)
      // A short poll shows at once that all is well again, but only a long one meets a rival.
      timeout = refusal?.error_code === 409 ? POLL_SECONDS : 0
      const pause = Math.min(2 ** failures++, LONGEST_PAUSE_SECONDS)
      const seconds = refusal?.parameters.retry_after ?? pause
      await sleep(seconds * 1000, undefined, { signal: host.signal }).catch(() => undefined)
    }
  }
}

/** Not waited for: the press has taken effect, and a late answer is refused anyway. */
function answerPress(api: Api, id: string, text = ''): void {
  api
    .answerCallbackQuery(id, { text, show_alert: text.length > TOAST_CHARS })
    .catch(() => undefined)
}

function explain({ error_code: code, description }: GrammyError): string {
  if (code === 409 && description.includes('webhook')) {
    return 'The bot has a webhook, so its messages go elsewhere. Remove that with deleteWebhook, or use another bot.'
  }
  if (code === 409) {
    return 'Another program is polling with this bot token, and takes some of the messages. Stop it, or use another bot.'
  }
  if (code === 404) {
    return 'Telegram found no such bot. Check that the token is whole (digits, a colon, letters), and POSTERN_TELEGRAM_API_URL if it is set.'
  }
  return `No messages are coming in: Telegram answered “${description}”.`
}
