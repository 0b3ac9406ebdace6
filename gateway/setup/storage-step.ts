import { UNTITLED } from '../chat/events.ts'
import { settlesWithin } from '../deadline.ts'
import { Refusal } from '../errors.ts'
import type { Settings } from '../settings/settings.ts'
import { count, size } from '../text.ts'
import type { Storage } from '../workspace/storage.ts'
import type { Action, Step } from './contract.ts'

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
      const { reclaimDays: days, retainDays } = settings.core
      const retention = `Chats that are idle for ${count(retainDays, 'day')} are deleted, unless they are pinned or hold unapplied work.`
      const reclaim = `Chats that are idle for ${count(days, 'day')} lose their ignored dependency and build folders.`
      return {
        state: storage.problem() ? 'problem' : measured ? 'done' : 'working',
        summary: `${size(used)} of ${size(total)} is in use.`,
        progress: used / total,
        details: [
          days ? reclaim : [],
          retainDays ? retention : 'Chats are kept until you delete them.',
        ].flat(),
        actions: settings.isFromEnvironment(undefined, 'retainDays')
          ? []
          : [retentionAction(retainDays)],
        rows: storage.largest(LISTED).map(({ chat, title, bytes }) => ({
          chat,
          title: title ?? UNTITLED,
          text: size(bytes),
        })),
      }
    },
    act(_, { days = '0' }) {
      const [, digits] = /^(\d{1,5})(\s*days?)?$/i.exec(days.normalize('NFKC')) ?? []
      if (!digits) throw new Refusal('invalid', 'Give a whole number of days, or none to keep all.')
      settings.save(undefined, { retainDays: Number(digits) || undefined })
    },
  }
}

function retentionAction(days: number): Action {
  const value = days ? String(days) : undefined
  return {
    id: 'retain',
    label: 'Delete old chats',
    submit: 'Save',
    fields: [
      {
        name: 'days',
        label: 'After how many idle days? Leave it empty to keep all',
        optional: true,
        value,
      },
    ],
  }
}
