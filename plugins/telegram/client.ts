import { Api, GrammyError, HttpError } from 'grammy'
import { messageOf, Refusal, type Host, type MessageId } from '../../gateway/api.ts'

/** Longer than any poll, which has a deadline of its own. */
const CALL_SECONDS = 35
const VERIFY_SECONDS = 8

export interface Client {
  api: Api
  /** The public half of the token. */
  botId: number
  /** Fetches a path that `getFile` gave. */
  fetchFile(path: string, signal: AbortSignal): Promise<Response>
}

/** grammy declares a polyfill's signal, and takes Node's own as well. */
export type GrammySignal = Parameters<Api['getMe']>[0]

/** grammy's client, on the gateway's way out. None of its errors holds the token. */
export function connect(
  host: Host,
  token: string,
  apiUrl: string,
  timeoutSeconds = CALL_SECONDS,
): Client {
  const url = new URL(apiUrl)
  const fetch = (address: string, init: RequestInit): Promise<Response> => {
    // grammy's signal is a polyfill, which Node's own fetch refuses.
    const abort = new AbortController()
    if (init.signal?.aborted) abort.abort()
    init.signal?.addEventListener('abort', () => abort.abort())
    // An upload's body is a stream, which needs `duplex`.
    return host.fetch(address, { ...init, signal: abort.signal, duplex: 'half' })
  }
  const apiRoot = url.href.replace(/\/+$/, '')
  const api = new Api(token, { apiRoot, timeoutSeconds, fetch })
  api.config.use(async (call, method, payload, signal) => {
    const answer = await call(method, payload, signal).catch((error: unknown) => {
      throw new Error(causeOf(error instanceof HttpError ? error.error : error, url.host))
    })
    if (answer.ok) return answer
    // A server that is not Telegram may quote the path, and the token is part of that.
    return { ...answer, description: String(answer.description).replaceAll(token, '<token>') }
  })
  return {
    api,
    botId: Number.parseInt(token),
    fetchFile: (path, signal) => host.fetch(`${apiRoot}/file/bot${token}/${path}`, { signal }),
  }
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

/** The bot's user name, if Telegram knows the token. */
export async function verify(host: Host, token: string, apiUrl: string): Promise<string> {
  try {
    const me = await connect(host, token, apiUrl, VERIFY_SECONDS).api.getMe()
    return me.username ?? me.first_name
  } catch (error) {
    const unknown = error instanceof GrammyError && [401, 404].includes(error.error_code)
    throw unknown ? wrongToken() : error
  }
}

export function wrongToken(): Refusal {
  const cure = 'Copy it again from @BotFather into the set-up page or TELEGRAM_BOT_TOKEN.'
  return new Refusal('invalid', `Telegram does not know the bot token. ${cure}`)
}

function causeOf(error: unknown, host: string): string {
  if (error instanceof SyntaxError) return `What answers at ${host} is not the Bot API.`
  const message = messageOf(error)
  // The gateway's own errors name the host, the cause and any cure.
  return message.includes(host) ? message : `${host} cannot be reached (no answer in time).`
}
