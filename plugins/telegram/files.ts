import { InputFile } from 'grammy'
import { Refusal, type Files } from '../../gateway/api.ts'
import { toMessageId, type Client, type GrammySignal } from './client.ts'
import { says, throwForOutbox } from './errors.ts'
import { threadOf } from './send.ts'

const DOWNLOAD_MIB = 20

/** `uploader` is a client that waits longer. */
export function files(client: Client, uploader: Client): Files {
  return {
    maxBytes: { download: DOWNLOAD_MIB * 2 ** 20, upload: 50e6 },

    async download({ source }, signal) {
      const { file_path: path } = await client.api
        .getFile(source, signal as GrammySignal)
        .catch((error: unknown) => {
          if (says(error, /too big/)) throw tooBig()
          throw says(error, /file/i) ? gone() : error
        })
      if (!path) throw gone()
      const response = await client.fetchFile(path, signal)
      if (response.ok && response.body) return response.body
      await response.body?.cancel()
      if (response.status === 404) throw gone()
      throw new Error(`Telegram answered ${response.status} when asked for the file.`)
    },

    // Images go as documents too. Telegram shrinks a photo, encodes it anew and drops its name.
    async upload(to, { name, content }) {
      // grammy writes the name into a header as it is.
      const file = new InputFile(content, name.replace(/[\p{Cc}";\\]/gu, '_'))
      const options = { disable_notification: true, disable_content_type_detection: true }
      const sent = await uploader.api
        .sendDocument(to.room, file, { ...options, ...threadOf(to) })
        .catch(throwForOutbox)
      return toMessageId(client.botId, sent.message_id)
    },
  }
}

function tooBig(): Refusal {
  return new Refusal('too_large', `Telegram gives a bot no file of over ${DOWNLOAD_MIB} MiB.`)
}

function gone(): Refusal {
  return new Refusal('not_found', 'Telegram did not hand over that file. Send it again.')
}
