import type { Channel, Host } from '../../gateway/api.ts'
import { Activity } from './activity.ts'
import { Client } from './client.ts'
import { Commands } from './commands.ts'
import { slackFiles } from './files.ts'
import { listen } from './listen.ts'
import type { App } from './manifest.ts'
import { Sender } from './send.ts'
import { Streams } from './stream.ts'

export function slackChannel(host: Host, app: App): Channel {
  const client = new Client(host, app)
  const commands = new Commands(host)
  const sender = new Sender(host, client, commands)
  const activity = new Activity(client, host.signal)
  return {
    name: 'slack',
    limits: { chars: 4000, spans: 100, buttons: 100, sendEveryMs: 1000, groupSendEveryMs: 1000 },
    listen: (receive) => listen({ host, app, client, commands, sender, activity }, receive),
    send: (to, view, replace) => sender.send(to, view, replace),
    streaming: new Streams(client),
    files: slackFiles(host, client, app),
    activity: (to, state) => activity.show(to, state),
    menu: async (offered) => commands.learn(offered),
  }
}
