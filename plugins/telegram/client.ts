import { Agent as HttpAgent } from 'node:http'
import { Agent as HttpsAgent } from 'node:https'
import { Api, HttpError } from 'grammy'
import { asObject, asText, type MessageId } from '../../gateway/api.ts'

/** Longer than any poll, which has a deadline of its own. */
const CALL_SECONDS = 35

export interface Client {
  api: Api
  /** The public half of the token. */
  botId: number
}

/** grammy's client, behind the proxy that the environment names. None of its errors holds the token. */
export function connect(token: string, apiUrl: string): Client {
  const { protocol, host, href } = new URL(apiUrl)
  const Agent = protocol === 'https:' ? HttpsAgent : HttpAgent
  const api = new Api(token, {
    apiRoot: href.replace(/\/+$/, ''),
    timeoutSeconds: CALL_SECONDS,
    baseFetchConfig: { agent: new Agent({ keepAlive: true, proxyEnv: process.env }) },
  })
  api.config.use(async (call, method, payload, signal) => {
    const answer = await call(method, payload, signal).catch((error: unknown) => {
      throw new Error(`${host} cannot be reached (${causeOf(error)}).`)
    })
    if (answer.ok) return answer
    // A server that is not Telegram may quote the path, and the token is part of that.
    return { ...answer, description: String(answer.description).replaceAll(token, '<token>') }
  })
  return { api, botId: Number.parseInt(token) }
}

/** Each bot numbers its messages afresh, so after a change of token a number alone would mislead. */
export function toMessageId(botId: number, number: number): MessageId {
  return `${botId}:${number}`
}

/** Nothing for a message of another bot. */
export function fromMessageId(botId: number, id: MessageId): number | undefined {
  const [bot, number] = id.split(':')
  return bot === String(botId) ? Number(number) : undefined
}

/** Never the error's own message, which quotes the address with the token in it. */
function causeOf(error: unknown): string {
  const cause = asObject(error instanceof HttpError ? error.error : error)
  if (cause.type === 'invalid-json') return 'what answers is not the Bot API'
  return asText(cause.code) ?? 'no answer in time'
}
