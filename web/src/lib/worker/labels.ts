import type { Phase, Scan } from './api.ts'

export const PHASES: Record<Phase, string> = {
  work: 'Changes',
  fix: 'Fixes',
  answer: 'Answers',
  plan: 'Plans',
  rival: 'Rival plans',
  judge: 'Judging',
  scan: 'Scans',
}

export const SCANS: Record<Scan, string> = {
  security: 'Security',
  tests: 'Tests',
  dependencies: 'Dependencies',
  docs: 'Documentation',
}
