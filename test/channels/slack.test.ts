import { startSlackBot } from '../support/slack.ts'
import { until } from '../support/until.ts'
import { chatAppContract } from './chat-app-contract.ts'
import { channelContract } from './contract.ts'

async function start(env) {
  const started = await startSlackBot({ env, rateLimits: false })
  const { slack, owner } = started
  async function reminded(wanted) {
    const isIt = ({ text, thread_ts }) => !thread_ts && text.includes(wanted)
    const { ts } = await until(slack, () => owner.room.messages.find(isIt))
    return owner.in(Object.assign(owner.thread.topic(), { ts }))
  }
  return { ...started, reminded, group: () => slack.group() }
}

channelContract(start)
chatAppContract(start)
