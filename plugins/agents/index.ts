import { z } from 'zod'
import { definePlugin, secret } from '../../gateway/api.ts'
import { gemini } from './gemini.ts'

export default definePlugin({
  name: 'agents',
  settings: z.object({
    geminiApiKey: secret(z.string().optional()),
    geminiUrl: z.url().optional(),
    geminiModel: z.string().optional(),
  }),
  variables: { geminiApiKey: 'GEMINI_API_KEY', geminiUrl: 'GOOGLE_GEMINI_BASE_URL' },
  setup(host, { geminiApiKey: apiKey, geminiUrl: url, geminiModel: model }) {
    host.add('agent', gemini({ apiKey, url, model }))
  },
})
