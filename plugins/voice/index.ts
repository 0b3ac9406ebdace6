import { z } from 'zod'
import {
  asObject,
  asText,
  definePlugin,
  Refusal,
  secret,
  type Host,
  type Sound,
} from '../../gateway/api.ts'

const settings = z.object({
  url: z.url({ protocol: /^https?$/ }).optional(),
  apiKey: secret(z.string().optional()),
  model: z.string().default('whisper-1'),
})

const NOT_SET_UP =
  'Voice notes need a transcription service that works as OpenAI’s does. An owner can give its address on the set-up page, or in POSTERN_VOICE_URL and POSTERN_VOICE_API_KEY. Until then, please type.'

/** Turns voice notes into prompts. */
export default definePlugin({
  name: 'voice',
  settings,
  setup(host, given) {
    host.add('transcriber', {
      name: 'voice',
      check() {
        if (!given.url) throw new Refusal('unavailable', NOT_SET_UP)
      },
      transcribe: (sound, signal) => transcribe(host, given, sound, signal),
    })
    const fields = [
      {
        name: 'url',
        label: 'Address, up to /v1',
        value: given.url && new URL(given.url).origin + new URL(given.url).pathname,
      },
      { name: 'apiKey', label: 'API key', secret: true, optional: true },
      { name: 'model', label: 'Model', value: given.model },
    ]
    host.add('step', {
      name: 'voice',
      title: 'Voice notes',
      group: 'upkeep',
      optional: true,
      view: () =>
        host.items('channel').some((channel) => channel.files)
          ? {
              state: given.url ? 'done' : 'todo',
              summary: given.url
                ? `They are sent to ${new URL(given.url).host} to be turned into text.`
                : 'Name a transcription service that works as OpenAI’s does, to speak your prompts.',
              actions: host.isFixed('url')
                ? []
                : [{ id: 'save', label: 'Choose a service', submit: 'Save', fields }],
            }
          : undefined,
      act: (_, values) => host.save(values),
    })
  },
})

async function transcribe(
  host: Host,
  { url = '', apiKey, model }: z.infer<typeof settings>,
  { name, type, content }: Sound,
  signal: AbortSignal,
): Promise<string> {
  const endpoint = new URL(url)
  endpoint.pathname = `${endpoint.pathname.replace(/(\/audio\/transcriptions)?\/*$/, '')}/audio/transcriptions`
  const body = new FormData()
  body.set('model', model)
  // Such services tell the format by the name, and know Opus in Ogg only as .ogg.
  body.set(
    'file',
    new Blob([new Uint8Array(content)], { type }),
    name.replace(/\.(oga|opus)$/i, '.ogg'),
  )
  const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : undefined
  const response = await host.fetch(endpoint, { method: 'POST', body, headers, signal })
  const answer = asObject(await response.json().catch(() => undefined))
  const text = asText(answer.text)
  if (response.ok && text !== undefined) return text

  const cause =
    asText(asObject(answer.error).message) ?? `it answered ${response.status}, with no text`
  const message = `${endpoint.host} did not transcribe the voice note: ${cause.slice(0, 300)}`
  // With another key, address or moment, the rest may work.
  throw [400, 413, 415].includes(response.status)
    ? new Refusal('invalid', message)
    : new Error(message)
}
