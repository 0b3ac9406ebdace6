import { z } from 'zod'
import {
  idOf,
  messageOf,
  ownerRoutes,
  Refusal,
  route,
  type Host,
  type Person,
  type Route,
} from '../../gateway/api.ts'
import type { Looks } from './looks.ts'
import type { Sender } from './sender.ts'
import type { Store, Subscriber } from './store.ts'
import { subscription, wishes } from './subscription.ts'
import type { Watcher } from './watcher.ts'

const TEST = { title: 'Postern', body: 'Notices reach this device.', path: '/devices' }

interface Parts {
  store: Store
  looks: Looks
  sender: Sender
  watcher: Watcher
}

/** Each is about the browser that asks. */
export function pushRoutes(host: Host, { store, looks, sender, watcher }: Parts): Route[] {
  function subscriberOf({ id }: Person): Subscriber {
    const subscriber = store.subscriber(id)
    if (!subscriber) throw new Refusal('not_found', 'Notices are off on this device.')
    return subscriber
  }

  return ownerRoutes('get notices', [
    route({
      name: 'GET /api/push',
      summary: 'The key to subscribe with, and this browser’s subscription if it has one',
      returns: z.object({
        key: z.string(),
        endpoint: z.string().optional(),
        wishes: wishes.optional(),
      }),
      async handle(_request, _reply, { id }) {
        const { endpoint, wishes } = store.subscriber(id) ?? {}
        return { key: (await store.keys()).publicKey, endpoint, wishes }
      },
    }),
    route({
      name: 'PUT /api/push/subscription',
      summary: 'Turns notices on for this browser',
      body: subscription,
      handle({ body }, _, person) {
        if (!person.id.startsWith('browser:'))
          throw new Refusal('invalid', 'Only a browser that is signed in can get notices.')
        store.subscribe(person.id, body)
        host.audit('subscribed', person, { service: new URL(body.endpoint).host })
        watcher.start()
        return {}
      },
    }),
    route({
      name: 'DELETE /api/push/subscription',
      summary: 'Turns them off',
      handle(_request, _reply, { id }) {
        const subscriber = store.subscriber(id)
        if (subscriber) store.drop(subscriber.endpoint)
        // What went wrong may have been about this device. If not, the next notice says it again.
        host.report()
        return {}
      },
    }),
    route({
      name: 'PUT /api/push/wishes',
      summary: 'Whether this browser hears of finished turns and of settled checks',
      body: wishes,
      handle({ body }, _, person) {
        store.wish(subscriberOf(person).device, body)
        return {}
      },
    }),
    route({
      name: 'POST /api/push/test',
      summary: 'Sends this browser a notice',
      async handle(_request, _reply, person) {
        await sender.send(subscriberOf(person), TEST).catch((error: unknown) => {
          throw error instanceof Refusal ? error : new Refusal('unavailable', messageOf(error))
        })
        return {}
      },
    }),
    route({
      name: 'GET /api/chats/:id/looking',
      summary: 'Holds back the chat’s notices while it is open, and sent a frame every 20 seconds',
      socket(request) {
        const { id } = host.chats.get(idOf(request))
        return (socket, closed) => looks.hold(id, socket, AbortSignal.any([closed, host.signal]))
      },
    }),
  ])
}
