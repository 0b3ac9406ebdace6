import { z } from 'zod'
import { definePlugin, secret } from '../../gateway/api.ts'
import { appSetup } from './setup.ts'

export default definePlugin({
  name: 'slack',
  settings: z.object({
    botToken: secret(z.string().optional()),
    appToken: secret(z.string().optional()),
    apiUrl: z.url({ protocol: /^https?$/ }).default('https://slack.com/api/'),
  }),
  variables: { botToken: 'SLACK_BOT_TOKEN', appToken: 'SLACK_APP_TOKEN' },
  async setup(host, { botToken, appToken, apiUrl }) {
    const app = botToken && appToken ? { botToken, appToken, apiUrl } : undefined
    const { step, check } = appSetup(host, app, apiUrl)
    host.add('step', step)
    host.add('check', check)
    if (app) {
      const { slackChannel } = await import('./channel.ts')
      host.add('channel', slackChannel(host, app))
    } else if (botToken || appToken) {
      const missing = botToken ? 'SLACK_APP_TOKEN' : 'SLACK_BOT_TOKEN'
      host.report(`Slack needs two tokens, and ${missing} is not set.`)
    }
  },
})
