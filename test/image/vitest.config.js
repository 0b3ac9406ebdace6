import { defineConfig } from 'vitest/config'
import base from '../../vitest.config.js'

export default defineConfig({
  test: {
    ...base.test,
    include: ['test/image/*.test.ts'],
    exclude: [],
    testTimeout: 600_000,
    hookTimeout: 300_000,
  },
})
