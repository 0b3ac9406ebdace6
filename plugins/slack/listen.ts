import type { BlockButtonAction } from '@slack/bolt'
import { messageOf, type Host, type Receive } from '../../gateway/api.ts'
import type { Activity } from './activity.ts'
import type { Client } from './client.ts'
import type { Commands } from './commands.ts'
import { fromEvent, fromPress, peopleIn, type Reader, type SlackEvent } from './inbound.ts'
import type { App } from './manifest.ts'
import { Names } from './names.ts'
import type { Sender } from './send.ts'
import { stayConnected, type Envelope } from './socket.ts'

interface Parts {
  host: Host
  app: App
  client: Client
  commands: Commands
  sender: Sender
  activity: Activity
}

/** Hands events to the gateway in the order of their arrival, and acknowledges each once stored. */
export function listen(parts: Parts, receive: Receive): Promise<void> {
  const { host, app, client, commands, sender, activity } = parts
  const names = new Names(client)
  let queue = Promise.resolve()

  async function takeEvent(event: SlackEvent, reader: Reader, turn: Promise<void>): Promise<void> {
    // Most talk in a channel is not for the bot, and needs no names.
    if (!fromEvent(event, reader)) return
    await Promise.all([turn, ...peopleIn(event).map((id) => names.learn(id))])
    const inbound = fromEvent(event, reader)
    if (!inbound) return
    if (inbound.type === 'message')
      inbound.sentAt = await sender.order.sentAt(inbound.place, event.event_ts)
    await receive(inbound)
    // Slack leaves this to the app, and there may have been no turn whose end would do it.
    if (event.type === 'agent_session_stopped') void activity.show(inbound.place, 'idle')
  }

  async function takePress(press: BlockButtonAction, turn: Promise<void>): Promise<void> {
    await Promise.all([turn, names.learn(press.user.id)])
    const inbound = fromPress(press, names)
    const words = inbound && (await receive(inbound))
    if (words) void sender.answerPress(inbound.place, press.message?.ts ?? '', press.user.id, words)
  }

  async function take(envelope: Envelope, reader: Reader, turn: Promise<void>): Promise<void> {
    try {
      const { type, event } = envelope.body as { type?: string; event?: SlackEvent }
      if (type === 'block_actions') await takePress(envelope.body as BlockButtonAction, turn)
      else if (event) await takeEvent(event, reader, turn)
      await envelope.ack()
    } catch (error) {
      host.log.warn(`An event was not acknowledged, so Slack may repeat it: ${messageOf(error)}`)
    }
    await turn
  }

  return stayConnected(host, app, async () => {
    const { user: me } = await client.identify()
    const owners = host.owners.on('slack').map((id) => id.replace('slack:', ''))
    for (const id of [me, ...owners]) void names.learn(id)
    return (envelope) => {
      queue = take(envelope, { me, names, commands }, queue)
    }
  })
}
