// An account that allows overage would go on past its limit, so the worker stops short of that.
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, type Quota, type Rest } from '../../gateway/api.ts'
import { stopChat } from './chats.ts'
import { NotYet, type Run } from './run.ts'

/** A quota is looked at again after this many polls, since few agents say when theirs is renewed. */
const QUOTA_POLLS = 30
const OUT_OF_QUOTA =
  /(?<!disk )quota|\b(usage|overage|credit|monthly|weekly|daily) limit|limit to reset/i
const STOPPED: Partial<Rest> = { outcome: 'failed', reason: 'Its quota ran out during a turn.' }

export function ranOut({ outcome, reason = '' }: Rest): boolean {
  return outcome === 'failed' && OUT_OF_QUOTA.test(reason)
}

export function spentUntil({ site }: Run, agent: string): number {
  return site.store.noted(`spent:${agent}`) ?? 0
}

export function markSpent({ site }: Run, agent: string): void {
  site.store.note(`spent:${agent}`, Date.now() + QUOTA_POLLS * site.common.pollSeconds * 1000)
}

/** Asks the chat's agent. */
export async function hasQuota(run: Run, chat: string): Promise<boolean> {
  const { host, signal } = run
  // The agent may not start until an owner has answered a card.
  const read = (): Promise<Quota | undefined> => host.chats.quota(chat)
  const quota = await read()
    .catch(() => host.chats.rest(chat, signal).then(read))
    .catch((error: unknown) => {
      throw new NotYet(`The agent cannot say what it has left. ${messageOf(error)}`, 0)
    })
  return !isSpent(run, quota)
}

/** Waits for a turn's end, and brings that about if the quota runs out first. */
export async function restWithinQuota(run: Run, name: string, chat: string): Promise<Rest> {
  const { host, site, task } = run
  const [step, over] = [`${name}:spent`, new AbortController()]
  const isWorking = (): boolean =>
    !over.signal.aborted && host.chats.find(chat)?.state === 'working'
  async function watch(): Promise<void> {
    for (;;) {
      await sleep(site.common.pollSeconds * 1000, undefined, { signal: over.signal })
      // A turn that waits for a card costs nothing, and its agent may sleep.
      const quota = isWorking() ? await host.chats.quota(chat).catch(() => undefined) : undefined
      if (!isSpent(run, quota) || !isWorking()) continue
      // Stored first, so that after a crash the stop is not taken for a person's.
      await run.note(step, {})
      return stopChat(host, chat)
    }
  }
  watch().catch(() => undefined)
  const rest = await host.chats.rest(chat, run.signal).finally(() => over.abort())
  return rest.outcome === 'stopped' && task.steps[step] ? { ...rest, ...STOPPED } : rest
}

/** Any one of a plan's meters can run into overage. */
function isSpent({ site }: Run, quota: Quota | undefined): boolean {
  const usable = 1 - site.common.reservePercent / 100
  const meters = quota?.meters.filter(({ limit, bonus }) => limit > 0 && !bonus) ?? []
  return meters.some(({ used, limit }) => used >= limit * usable)
}
