import type { Channel, Host } from '../../gateway/api.ts'
import { connect } from './client.ts'
import { poll } from './poll.ts'
import { send, showTyping } from './send.ts'

export function telegramChannel(host: Host, token: string, apiUrl: string): Channel {
  const client = connect(host, token, apiUrl)
  return {
    name: 'telegram',
    // Telegram takes 100 entities. The rest are left for those that `entitiesOf` adds.
    limits: { chars: 4096, spans: 80, buttons: 100, sendEveryMs: 1000, groupSendEveryMs: 3000 },
    listen: (receive) => poll(client, host, receive),
    send: (to, view, replace) => send(client, to, view, replace),
    activity: async (to, state) => (state === 'working' ? showTyping(client, to) : undefined),
  }
}
