import { defineConfig } from 'vitest/config'
import base, { SERVICES } from '../vitest.config.js'

export default defineConfig({ test: { ...base.test, include: SERVICES, exclude: [] } })
