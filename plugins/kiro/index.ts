import { z } from 'zod'
import { definePlugin } from '../../gateway/api.ts'
import { check } from './check.ts'
import { kiroCli, unlock } from './cli.ts'
import { v2Dialect } from './v2.ts'
import { V3Dialect } from './v3/dialect.ts'

export default definePlugin({
  name: 'kiro',
  settings: z.object({
    bin: z.string().default('kiro-cli'),
    apiKey: z.string().optional(),
    engine: z.enum(['v3', 'v2']).default('v3'),
  }),
  variables: { apiKey: 'KIRO_API_KEY' },
  setup(host, settings) {
    const isV3 = settings.engine === 'v3'
    // Without --auth-method, older releases ask the client for tokens.
    const args = [
      'acp',
      '--agent-engine',
      settings.engine,
      ...(isV3 ? ['--auth-method', 'cli'] : []),
    ]
    host.add('agent', {
      name: 'kiro',
      label: 'Kiro',
      program: (workspace) => kiroCli(settings, workspace, args),
      check: (workspace) => check(settings, workspace),
      unlock: isV3 ? undefined : unlock,
      dialect: (peer) => (isV3 ? new V3Dialect(peer) : v2Dialect(peer)),
    })
  },
})
