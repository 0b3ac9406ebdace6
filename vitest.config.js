import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    // Generous, because they only bound a failure: tests wait on events, not on clocks.
    testTimeout: 90_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
    // Most of a scenario is spent waiting for a child process or a rate limit.
    maxWorkers: 4,
    include: ['test/**/*.test.ts'],
    exclude: ['test/image/**'],
  },
})
