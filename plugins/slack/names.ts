import { setTimeout as sleep } from 'node:timers/promises'
import type { Client } from './client.ts'

/** A small part of the three seconds in which an event must be acknowledged. */
const PATIENCE_MS = 250
const KEEP_MS = 3600_000
const RETRY_MS = 60_000

/** People's names, which events do not carry. Someone whose name is late goes by their id. */
export class Names {
  private readonly names = new Map<string, string>()
  private readonly lookUps = new Map<string, { until: number; waited: Promise<unknown> }>()

  constructor(private readonly client: Client) {}

  of(id: string): string {
    return this.names.get(id) ?? id
  }

  /** Only a person's first look-up is waited for, and not for long. */
  async learn(id: string): Promise<void> {
    const earlier = this.lookUps.get(id)
    if (!earlier || earlier.until < Date.now()) {
      const asked = this.ask(id)
      const waited = earlier?.waited ?? Promise.race([asked, sleep(PATIENCE_MS)])
      this.lookUps.set(id, { until: Date.now() + KEEP_MS, waited })
    }
    await this.lookUps.get(id)?.waited
  }

  private async ask(id: string): Promise<void> {
    try {
      const { user } = await this.client.call('users.info', { user: id })
      this.names.set(id, user?.profile?.display_name || user?.real_name || user?.name || id)
    } catch {
      this.lookUps.set(id, { until: Date.now() + RETRY_MS, waited: Promise.resolve() })
    }
  }
}
