import { startSlackBot } from '../support/slack.ts'
import { chatAppContract } from './chat-app-contract.ts'
import { channelContract } from './contract.ts'

async function start(env) {
  const started = await startSlackBot({ env, rateLimits: false })
  return { ...started, group: () => started.slack.group() }
}

channelContract(start)
chatAppContract(start)
