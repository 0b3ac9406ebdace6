// The first half of a shutdown. The gateway still listens meanwhile, and keeps what it is sent.
import { setTimeout as sleep } from 'node:timers/promises'
import { Pool } from './agent/pool.ts'
import { Journal } from './chat/journal.ts'
import { Runners } from './chat/runners.ts'
import { Turns } from './chat/turns.ts'
import { Delivery } from './delivery/delivery.ts'
import { Outbox } from './delivery/outbox.ts'
import { Receipts } from './undo/receipts.ts'
import type { Get } from './wiring.ts'

/** A chat app takes about a message a second, and a parked turn has four or five. */
const TELLING_MS = 6000
const LOOK_MS = 50

/** Ends each running turn, accounts for its changes, and tells people. No other turn begins. */
export async function park(get: Get): Promise<void> {
  const [runners, pool] = [get(Runners), get(Pool)]
  const atWork = get(Turns)
    .chatsUnconcluded()
    .filter((chat) => runners.workOf(chat) !== undefined)
  await Promise.all([runners.stop(), pool.stopIdle()])
  // A chat may have been deleted meanwhile.
  const conclusions = atWork.map(async (chat) =>
    runners.of(chat).errand(() => get(Receipts).catchUp(chat)),
  )
  await Promise.allSettled([pool.stop(), ...conclusions])
  await tell(get)
}

/** What a slow or failing platform has not taken by then is sent after the next start. */
async function tell(get: Get): Promise<void> {
  const outbox = get(Outbox)
  const deadline = Date.now() + TELLING_MS
  const isSending = (): boolean =>
    outbox.placesDue().some((place) => outbox.courier.isMoving(place))
  // Once at least, for the browsers that follow a journal.
  do {
    get(Journal).flush()
    get(Delivery).flush()
    await sleep(LOOK_MS)
  } while (isSending() && Date.now() < deadline)
}
