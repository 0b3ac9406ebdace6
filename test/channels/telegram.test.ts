import { startBot } from '../support/telegram.ts'
import { chatAppContract } from './chat-app-contract.ts'
import { channelContract } from './contract.ts'

async function start(env) {
  const started = await startBot({ env, rateLimits: false })
  return { ...started, group: () => started.telegram.group() }
}

channelContract(start)
chatAppContract(start)
