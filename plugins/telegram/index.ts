import { z } from 'zod'
import { definePlugin, secret } from '../../gateway/api.ts'
import { botSetup } from './setup.ts'

export default definePlugin({
  name: 'telegram',
  settings: z.object({
    botToken: secret(z.string().optional()),
    apiUrl: z.url({ protocol: /^https?$/ }).default('https://api.telegram.org'),
  }),
  variables: { botToken: 'TELEGRAM_BOT_TOKEN' },
  async setup(host, { botToken, apiUrl }) {
    const { step, check } = botSetup(host, botToken, apiUrl)
    host.add('step', step)
    host.add('check', check)
    if (!botToken) return
    const { telegramChannel } = await import('./channel.ts')
    host.add('channel', telegramChannel(host, botToken, apiUrl))
  },
})
