import { rateLimited } from './errors.ts'

/** Calls in a minute, for each method. Tier 1 is "1+", with small bursts let through. */
const TIERS = { 1: 5, 2: 20, 3: 50, 4: 100, posting: 300 }

export class Rates {
  times = new Map()

  count(method, tier, channel) {
    // One message a second in a conversation, with short bursts let through.
    if (tier === 'posting') this.within(`${method}:${channel}`, 3, 2900)
    this.within(method, TIERS[tier], 60_000)
  }

  within(key, limit, ms) {
    const now = Date.now()
    const times = (this.times.get(key) ?? []).filter((at) => at > now - ms)
    if (times.length >= limit) throw rateLimited(Math.ceil((times[0] + ms - now) / 1000))
    this.times.set(key, [...times, now])
  }
}
