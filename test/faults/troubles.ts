// What Telegram and Slack can answer on a bad day.
import { ApiError as SlackError, httpError, rateLimited } from '../stand-ins/slack/errors.ts'
import { ApiError as TelegramError, tooManyRequests } from '../stand-ins/telegram/errors.ts'

/** `lost` takes effect, and only its answer goes missing. */
const CUT = ['reset', 'lost', 'hang']

export const troubles = {
  telegram: {
    methods: [
      'getUpdates',
      'sendMessage',
      'sendMessageDraft',
      'editMessageText',
      'answerCallbackQuery',
    ],
    faults: [
      tooManyRequests(1),
      tooManyRequests(2),
      new TelegramError(500, 'Internal Server Error'),
      new TelegramError(502, 'Bad Gateway'),
      ...CUT,
    ],
  },
  slack: {
    methods: [
      'apps.connections.open',
      'users.info',
      'chat.postMessage',
      'chat.update',
      'chat.startStream',
      'chat.appendStream',
      'chat.stopStream',
    ],
    faults: [
      rateLimited(1),
      rateLimited(2),
      httpError(503),
      new SlackError('internal_error'),
      ...CUT,
    ],
  },
}
