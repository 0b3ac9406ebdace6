import { GrammyError } from 'grammy'
import { SendError, type Streaming } from '../../gateway/api.ts'
import type { Client } from './client.ts'
import { entitiesOf } from './entities.ts'
import { threadOf, withPlainFallback } from './send.ts'

/** A turn as a draft, which has a stop button, and goes when the bot's next message arrives. */
export function drafts({ api }: Client): Streaming {
  let known = true
  return {
    keeps: false,
    offeredIn: (place) => known && place.private,
    async show(to, live) {
      try {
        await withPlainFallback(live.view, (view) => {
          const options = { ...threadOf(to), entities: entitiesOf(view), can_stop: true }
          return api.sendMessageDraft(Number(to.room), live.id, view.text, options)
        })
      } catch (error) {
        if (!(error instanceof GrammyError && error.error_code === 404)) throw error
        known = false
        throw new SendError('This Bot API server has no drafts.')
      }
      return String(live.id)
    },
  }
}
