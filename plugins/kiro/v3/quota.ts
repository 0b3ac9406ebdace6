import {
  asNumber,
  asObject,
  asObjects,
  asText,
  type Params,
  type Peer,
  type Quota,
} from '../../../gateway/api.ts'
import { explained, kiroError } from '../errors.ts'

const USAGE_MS = 15_000

/** It needs no session. A failure is a result like any other, with Kiro's reason in it. */
export async function readQuota(peer: Peer): Promise<Quota> {
  const reply = await explained(peer.request('_kiro/account/getUsage', {}, USAGE_MS))
  if (reply.success !== true) throw kiroError(asText(reply.message) ?? 'It has no usage to tell')
  const data = asObject(reply.data)
  return {
    plan: asText(data.planName) ?? 'Kiro',
    resets: asText(data.billingCycleReset),
    meters: [
      ...metersIn(data.usageBreakdowns, 'displayName', 'limit'),
      ...metersIn(data.bonusCredits, 'name', 'total').map((meter) => ({ ...meter, bonus: true })),
    ],
  }
}

function metersIn(list: unknown, nameKey: string, limitKey: string): Quota['meters'] {
  return asObjects(list).flatMap((entry: Params) => {
    const [name, used] = [asText(entry[nameKey]), asNumber(entry.used)]
    const limit = entry.hasLimit === false ? 0 : (asNumber(entry[limitKey]) ?? 0)
    return name && used !== undefined ? [{ name, used, limit }] : []
  })
}
