import { defineConfig } from 'vitest/config'
import base from '../../vitest.config.js'

export default defineConfig({
  test: { ...base.test, include: ['test/kubernetes/*.test.ts'], exclude: [], hookTimeout: 180_000 },
})
