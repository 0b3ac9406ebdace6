import type { Channel, Host } from '../../gateway/api.ts'
import { connect } from './client.ts'
import { drafts } from './drafts.ts'
import { files } from './files.ts'
import { setMenu } from './menu.ts'
import { poll } from './poll.ts'
import { send, showTyping } from './send.ts'

/** Enough for the largest file at 1.5 Mbit/s. */
const UPLOAD_SECONDS = 300

export function telegramChannel(host: Host, token: string, apiUrl: string): Channel {
  const client = connect(host, token, apiUrl)
  return {
    name: 'telegram',
    limits: {
      chars: 4096,
      // Telegram takes 100 entities. The rest are left for those that `entitiesOf` adds.
      spans: 80,
      buttons: 100,
      sendEveryMs: 1000,
      groupSendEveryMs: 3000,
      sendsPerSecond: 30,
    },
    listen: (receive) => poll(client, host, receive),
    send: (to, view, replace) => send(client, to, view, replace),
    streaming: drafts(client),
    files: files(client, connect(host, token, apiUrl, UPLOAD_SECONDS)),
    menu: (commands, room) => setMenu(client, commands, room),
    activity: async (to, state) => (state === 'working' ? showTyping(client, to) : undefined),
  }
}
