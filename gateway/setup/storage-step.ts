import { settlesWithin } from '../deadline.ts'
import type { Settings } from '../settings/settings.ts'
import { count, size } from '../text.ts'
import type { Storage } from '../workspace/storage.ts'
import type { Step } from './contract.ts'

const LISTED = 50
const PATIENCE_MS = 500

/** Shows how full the volume is, and what each chat's workspace uses. */
export function storageStep(storage: Storage, settings: Settings): Step {
  let measuring: Promise<void> | undefined
  return {
    name: 'storage',
    title: 'Storage',
    group: 'upkeep',
    optional: true,
    async view() {
      measuring ??= storage.measureAll().finally(() => (measuring = undefined))
      const measured = await settlesWithin(measuring, PATIENCE_MS)
      const { used, total } = storage.volume()
      const days = settings.core.reclaimDays
      const reclaim = `Chats that are idle for ${count(days, 'day')} lose their ignored dependency and build folders.`
      return {
        state: storage.problem() ? 'problem' : measured ? 'done' : 'working',
        summary: `${size(used)} of ${size(total)} is in use.`,
        progress: used / total,
        details: days ? [reclaim] : [],
        rows: storage.largest(LISTED).map(({ chat, title, bytes }) => ({
          chat,
          title: title ?? 'New chat',
          text: size(bytes),
        })),
      }
    },
  }
}
