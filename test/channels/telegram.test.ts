import { startBot } from '../support/telegram.ts'
import { chatAppContract } from './chat-app-contract.ts'
import { channelContract } from './contract.ts'

async function start(env) {
  const started = await startBot({ env, rateLimits: false })
  const reminded = (text) => started.owner.sees(text).then(() => started.owner)
  return { ...started, reminded, group: () => started.telegram.group() }
}

channelContract(start)
chatAppContract(start)
