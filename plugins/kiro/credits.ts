import { asNumber, asObjects, type Update } from '../../gateway/api.ts'

/** Both engines list what a turn cost, each with its own name for the amount. */
export function readCredits(list: unknown, amount: 'usage' | 'value'): Update[] {
  const credits = asObjects(list)
    .filter(({ unit }) => unit === 'credit')
    .reduce((sum, entry) => sum + (asNumber(entry[amount]) ?? 0), 0)
  return credits ? [{ type: 'usage', credits }] : []
}
