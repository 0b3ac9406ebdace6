import { webApi } from '@slack/bolt'
import { expect, test } from 'vitest'
import { silent } from '../../plugins/slack/client.ts'
import { startSlack } from '../support/slack.ts'

async function start(options) {
  const slack = await startSlack({ mayRefuse: /./, ...options })
  const web = new webApi.WebClient(slack.botToken, {
    slackApiUrl: `${slack.url}/api/`,
    rejectRateLimitedCalls: true,
    logger: silent,
  })
  const here = slack.owner.in(slack.group())
  const thread = { channel: here.room.id, thread_ts: here.say('Hello').ts }
  return { slack, call: (method, args) => web.apiCall(method, { ...thread, ...args }) }
}

test('the stand-in refuses what Slack refuses, and records pings', async () => {
  const { slack, call } = await start({ rateLimits: false, without: ['users:read'] })
  const section = (text) => ({ type: 'section', text: { type: 'mrkdwn', text } })
  for (const [method, args, error] of [
    ['chat.postMessage', { text: 'a', token: slack.appToken }, 'not_allowed_token_type'],
    ['chat.postMessage', { text: 'a', markdown_text: 'a' }, 'markdown_text_conflict'],
    ['chat.postMessage', { blocks: [section('a'.repeat(3001))] }, 'invalid_blocks'],
    ['chat.postMessage', { blocks: Array(51).fill(section('a')) }, 'invalid_blocks'],
    ['chat.startStream', { markdown_text: 'a' }, 'missing_recipient_user_id'],
    ['users.info', { user: 'U42' }, 'missing_scope'],
  ]) {
    await expect(call(method, args)).rejects.toThrow(error)
  }
  await call('chat.postMessage', { text: '<!here>', blocks: [section('<@U43> &lt;!channel&gt;')] })
  expect(slack.pinged.splice(0)).toEqual(['here', 'U43'])
})

test('the stand-in answers the 21st stream of a minute with a 429', async () => {
  const { call } = await start()
  const args = { markdown_text: 'a', recipient_user_id: 'U42', recipient_team_id: 'T1' }
  for (let count = 0; count < 20; count++) await call('chat.startStream', args)
  await expect(call('chat.startStream', args)).rejects.toHaveProperty('retryAfter')
})
