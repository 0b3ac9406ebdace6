import type { Audit } from '../access/audit.ts'
import type { Agents } from '../agent/agents.ts'
import type { Settings } from '../settings/settings.ts'
import type { Budgets } from './budgets.ts'
import type { Limits, Quota, UsageDesk } from './contract.ts'
import type { Spend } from './spend.ts'

// Asking may start a process.
const QUOTA_MS = 60_000

export interface UsageParts {
  budgets: Budgets
  spend: Spend
  agents: Agents
  settings: Settings
  audit: Audit
}

/** What the commands and plugins do with spend and limits. */
export function usageDesk({ budgets, spend, agents, settings, audit }: UsageParts): UsageDesk {
  let asked: { at: number; quota: Promise<Quota | undefined> } | undefined
  return {
    report(days) {
      const { chatCredits, personCredits, dayCredits, turnMinutes } = settings.core
      const limits = { chatCredits, personCredits, dayCredits, turnMinutes }
      const names = Object.keys(limits) as (keyof Limits)[]
      return {
        ...spend.over(days),
        limits,
        fixed: names.filter((name) => settings.isFromEnvironment(undefined, name)),
        today: budgets.today().limit,
        overshoot: budgets.overshoot(),
      }
    },
    quota() {
      if (!asked || Date.now() - asked.at > QUOTA_MS) {
        asked = { at: Date.now(), quota: agents.quota() }
        asked.quota.catch(() => (asked = undefined))
      }
      return asked.quota
    },
    setLimits(limits, by) {
      settings.save(undefined, limits)
      audit.record('limits.saved', by, limits)
    },
  }
}
