import { Client } from '../../plugins/slack/client.ts'
import { PUPPET } from '../support/puppet.ts'
import { startSlack, startSlackBot } from '../support/slack.ts'

export function startBot(options) {
  return startSlackBot({ rateLimits: false, ...options })
}

/** Its agent runs each prompt as a script. */
export function startPuppetBot(options) {
  return startBot({ env: { POSTERN_PLUGINS: PUPPET, POSTERN_AGENT: 'puppet' }, ...options })
}

/** The plugin's own client with no gateway, for what takes minutes or thousands of calls. */
export async function startClient(options) {
  const slack = await startSlack(options)
  const app = { botToken: slack.botToken, appToken: slack.appToken, apiUrl: `${slack.url}/api/` }
  return { slack, client: new Client({ fetch }, app) }
}

/** Begins a person's thread, and returns it as the gateway names it. */
export function placeOf(user) {
  return { room: user.room.id, thread: user.say('Hello').ts, private: user.room.type === 'im' }
}

/** What people have sent to the latest chat. */
export async function promptsOf(gateway) {
  const chat = await gateway.latestChat()
  // Its reply comes after all that the journal holds.
  await chat.command('/status')
  return chat.items('prompt').map(({ text }) => text)
}
