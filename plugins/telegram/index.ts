import { z } from 'zod'
import { definePlugin } from '../../gateway/api.ts'

export default definePlugin({
  name: 'telegram',
  settings: z.object({
    botToken: z.string().optional(),
    apiUrl: z.url({ protocol: /^https?$/ }).default('https://api.telegram.org'),
  }),
  variables: { botToken: 'TELEGRAM_BOT_TOKEN' },
  async setup(host, { botToken, apiUrl }) {
    if (!botToken) return
    const { telegramChannel } = await import('./channel.ts')
    host.add('channel', telegramChannel(host, botToken, apiUrl))
  },
})
