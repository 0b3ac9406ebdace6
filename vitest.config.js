import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** These drive Chromium, a real agent or mise, and have a script of their own. */
export const HEAVY = [
  'test/web/!(markdown|routes).test.ts',
  'test/agents/{claude,codex,gemini,opencode}.test.ts',
  'test/tools/*.test.ts',
]

/** These take too long for every run. */
export const SERVICES = [
  // They wait out the rates and start-up times of the services that they stand in for.
  'test/{channels,forges,kiro,previews,slack,telegram,tunnel,worker}/*.test.ts',
  // They start a gateway for each of many tests: those of plugins, and the longest of the core's.
  'test/scenarios/{files-panel,git,push,review,schedules,terminal,widgets}.test.ts',
  'test/scenarios/{budgets,interruptions,projects}.test.ts',
]

export default defineConfig({
  test: {
    // Generous, because they only bound a failure: tests wait on events, not on clocks.
    testTimeout: 90_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
    // Much of a scenario is spent waiting for a child process or a rate limit.
    maxWorkers: Math.max(availableParallelism(), 4),
    include: ['test/**/*.test.ts'],
    exclude: ['test/{faults,gitea,image,kubernetes,package}/**', ...HEAVY, ...SERVICES],
  },
})
