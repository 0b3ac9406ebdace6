import type { Trust } from './gateway.ts'

/** What each level means, from the least trusting to the most. */
export const TRUST: Record<Trust, string> = {
  ask: 'Asks about everything but reads.',
  supervised: 'As Edits, with a review of the files after each turn.',
  edits: 'Reads, edits in the workspace and read-only commands run.',
  auto: 'Everything runs, but for what a rule denies or always asks about.',
}
